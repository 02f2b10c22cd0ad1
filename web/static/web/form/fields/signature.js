import { openDialog } from "../../lib/dialog.js";
import { el, put, uniqueId } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";
import { uploadFile } from "../upload.js";
import { fileUrl } from "./files.js";

const [WIDTH, HEIGHT] = [800, 480];
const INK = "#111";

function show(field, [attachment], context) {
  return el("img.fc-signature", { src: fileUrl(attachment, context), alt: field.label });
}

function pad() {
  const canvas = el("canvas.fc-pad", { width: WIDTH, height: HEIGHT, role: "img", "aria-label": gettext("Sign here") });
  const pen = Object.assign(canvas.getContext("2d"), { lineWidth: 6, lineCap: "round", strokeStyle: INK });
  let last = null;
  let isBlank;

  function write(text) {
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    Object.assign(pen, { fillStyle: INK, font: "italic 120px KaiTi, STKaiti, serif", textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, WIDTH / 2, HEIGHT / 2, WIDTH * 0.9);
    isBlank = !text;
  }

  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [((clientX - left) * WIDTH) / width, ((clientY - top) * HEIGHT) / height];
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = pointOf(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!last) return;
    pen.beginPath();
    pen.moveTo(...last);
    last = pointOf(event);
    pen.lineTo(...last);
    pen.stroke();
    isBlank = false;
  });
  for (const name of ["pointerup", "pointercancel"]) canvas.addEventListener(name, () => (last = null));
  write("");
  return { canvas, write, picture: () => (isBlank ? null : new Promise((resolve) => canvas.toBlob(resolve))) };
}

/** A promise of the attachment. The dialog stays open until it is uploaded, so a failure loses nothing. */
function sign(field, context) {
  const { canvas, write, picture } = pad();
  const typed = el("input.fc-input", { id: uniqueId(), type: "text", autocomplete: "off", oninput: () => write(typed.value.trim()) });
  const error = el("p.fc-error", { role: "alert" });

  function wipe() {
    typed.value = "";
    write("");
    return false;
  }

  async function finish() {
    const blob = await picture();
    try {
      if (blob) return await uploadFile(blob, "signature.png", context);
      put(error, gettext("Please sign first."));
    } catch (failure) {
      put(error, failure.message);
    }
    return false;
  }

  // The pad takes the focus, so that a phone's keyboard does not cover it.
  const area = el("div", { tabindex: -1, autofocus: true }, canvas);
  const body = el(".fc-form", {}, area, el("label.fc-muted", { for: typed.id }, gettext("Sign above, or type your name")), typed, error);
  const actions = [{ label: gettext("Sign again"), run: wipe }, { label: gettext("Use this signature"), kind: "primary", run: finish }];
  return openDialog({ title: field.label, body, actions }).closed;
}

const signature = {
  grouped: true,
  show,
  control({ field, value, change, attributes, context }) {
    const signed = el("div");
    const start = el("button.fc-button.fc-add", { type: "button" });
    const remove = el("button.fc-button.fc-plain", { type: "button", onclick: () => take(undefined) }, gettext("Remove"));

    function draw(current) {
      put(signed, current && show(field, current, context));
      put(start, current ? gettext("Sign again") : gettext("Tap to sign"));
      remove.hidden = !current || field.required;
    }

    function take(current) {
      draw(current);
      start.focus();
      change(current);
    }

    start.addEventListener("click", () => sign(field, context).then((attachment) => attachment && take([attachment])));
    draw(value);
    return { element: el("div", { ...attributes, role: "group" }, signed, start, remove) };
  },
};

register({ signature });
