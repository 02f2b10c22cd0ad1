// The buttons above a form's description or a note's text. The first use of one turns that text into markdown.

import { shrunk } from "../../form/uploads/photos.js";
import { ApiError, request } from "../../lib/api.js";
import { button, checkbox, control } from "../../lib/console/components.js";
import { context } from "../../lib/console/context.js";
import { ask, problemAt } from "../../lib/console/input_dialog.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { formatSize } from "../../lib/format.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { draft, edited } from "../draft/state.js";
import { at } from "../inputs.js";
import { addressOf, attached, bold, escaped, fromPlain, link, list, newLine } from "./edits.js";

/** Adds the toolbar to `box`, the control of a setting of `target`, which also has the `format`. */
export function withToolbar(target, box) {
  const input = box.querySelector("textarea");
  const isMarkdown = () => target.format === "markdown";
  const formatted = checkbox(gettext("Show formatting"), { checked: isMarkdown(), onchange });
  const hint = el("p.hint", { hidden: !isMarkdown() }, gettext("Marks such as ** and [ ] are not shown on the form. The preview shows how it looks."));
  input.setSelectionRange(input.value.length, input.value.length);

  function selection() {
    const now = { text: input.value, start: input.selectionStart, end: input.selectionEnd };
    return isMarkdown() ? now : fromPlain(now);
  }

  function setFormat(on) {
    // The server must be told that a description is plain again.
    if (on || target === draft.doc) target.format = on ? "markdown" : "plain";
    else delete target.format;
    formatted.control.checked = on;
    hint.hidden = !on;
  }

  function onchange() {
    setFormat(formatted.control.checked);
    edited();
  }

  /** One step to undo, with the change of format; unless it is part of the typing. */
  function apply({ text, start, end }, isTyping = false) {
    setFormat(true);
    retype(input, text);
    target[box.dataset.path] = text;
    edited(isTyping ? input : undefined);
    input.dispatchEvent(new Event("input"));
    input.setSelectionRange(start, end);
  }

  async function addLink() {
    const place = selection();
    const selected = place.text.slice(place.start, place.end).replace(/\s+/g, " ").trim();
    const words = el("input.input", { value: selected });
    const address = el("input.input", { value: addressOf(selected) && selected, inputmode: "url", autocapitalize: "off", autofocus: true });
    const result = await ask({
      title: gettext("Add a link"),
      controls: {
        address: control(gettext("Web address, e-mail address or phone number"), address),
        words: control(gettext("Words to show"), words, gettext("Leave it empty to show the address.")),
      },
      action: gettext("Add the link"),
      submit() {
        if (!addressOf(address.value)) throw problemAt("address", gettext("This is no web address, e-mail address or phone number."));
        return link(place, (words.value === selected && selected) || escaped(words.value.trim() || address.value.trim()), addressOf(address.value));
      },
    });
    if (result) apply(result);
  }

  function uploadButton(label, symbol, asPicture) {
    const chooser = el("input", { type: "file", hidden: true, accept: asPicture ? "image/*" : null, onchange: chosen });
    const opener = tool(label, symbol, () => {
      opener.focus(); // While the focus is here, a colleague's change does not draw this box again.
      chooser.click();
    });
    async function chosen() {
      const [file] = chooser.files;
      chooser.value = ""; // So that the same file can be chosen again.
      const stored = file && (await uploaded(file, asPicture));
      if (stored) apply(attached(selection(), stored, asPicture));
    }
    return [opener, chooser];
  }

  input.addEventListener("beforeinput", (event) => {
    const next = event.inputType === "insertLineBreak" && event.cancelable && isMarkdown() && newLine(selection());
    if (!next) return;
    event.preventDefault();
    apply(next, true);
  });

  input.before(
    el(
      ".text-tools",
      { role: "group", "aria-label": gettext("Formatting") },
      tool(gettext("Bold"), "format_bold", () => apply(bold(selection(), gettext("bold words")))),
      tool(pgettext("toolbar", "List"), "format_list_bulleted", () => apply(list(selection()))),
      tool(pgettext("toolbar", "Link"), "link", addLink),
      uploadButton(pgettext("toolbar", "Picture"), "image", true),
      uploadButton(pgettext("toolbar", "File"), "attach_file", false),
      at("format", el("div", {}, formatted, el("p.problem"))),
    ),
  );
  input.after(hint);
  return box;
}

/** Changes what differs as typing would, so that the browser's own undo still works. No listener hears of it. */
function retype(input, text) {
  const old = input.value;
  let [head, tail] = [0, 0];
  while (head < Math.min(old.length, text.length) && old[head] === text[head]) head += 1;
  while (head + tail < Math.min(old.length, text.length) && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
  const silence = (event) => event.stopPropagation();
  input.focus();
  input.setSelectionRange(head, old.length - tail);
  document.addEventListener("input", silence, true);
  document.execCommand("insertText", false, text.slice(head, text.length - tail));
  document.removeEventListener("input", silence, true);
  if (input.value !== text) input.value = text;
}

/** A double tap would take back what its first half did. The text keeps the focus, and a phone its keyboard. */
const tool = (label, symbol, run) => button(label, (event) => event.detail < 2 && run(), { look: "quiet small", symbol, onmousedown: (event) => event.preventDefault() });

/** A promise of what the server stored, or of nothing. The dialog keeps the text as it is meanwhile. */
async function uploaded(file, asPicture) {
  const bar = el("progress.upload-progress", { "aria-label": file.name });
  const dialog = openDialog({ title: gettext("Uploading"), body: el(".stack", {}, el("p.truncated", {}, file.name), bar), actions: [{ label: gettext("Cancel") }] });
  let isClosed = false;
  dialog.closed.then(() => (isClosed = true));
  const refuse = (msg) => Promise.reject(new ApiError({ msg }));

  async function send() {
    const { maxFileSize } = draft.choices;
    const { blob, name } = asPicture ? await shrunk(file, maxFileSize, () => true) : { blob: file, name: file.name };
    if (blob.size > maxFileSize) return refuse(gettext("A file may have at most %(size)s.", { size: formatSize(maxFileSize) }));
    const body = new FormData();
    body.append("file", blob, name);
    const watchers = { onProgress: (part) => (bar.value = part), onStart: (cancel) => dialog.closed.then(cancel) };
    const stored = await request("POST", `admin/forms/${context.formUuid}/files`, { body, query: { schId: context.schId }, repeatable: true, ...watchers });
    return asPicture && !stored.imageType ? refuse(gettext("“%(name)s” is not a picture that can be shown. Add it as a file instead.", { name: file.name })) : stored;
  }

  try {
    const stored = await send();
    return !isClosed && stored;
  } catch (error) {
    if (!isClosed) toast(error.message, "error");
    return undefined;
  } finally {
    if (!isClosed) dialog.close();
  }
}
