import { apiUrl } from "../../lib/api.js";
import { openDialog } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { formatSize } from "../../lib/format.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";
import { holdFor, uploadFile } from "../upload.js";

const PICTURE = /\.(jpe?g|png|gif|webp|bmp)$/i;

export const fileUrl = (attachment, context) => apiUrl(`file/${attachment.id}`, context.query);

function thumbnail(name, url) {
  const extension = el("span.fc-thumb", { "aria-hidden": true }, (name.match(/\.(\w{1,4})$/) || [])[1]);
  if (!url || !PICTURE.test(name)) return extension;
  const picture = el("img.fc-thumb", { src: url, alt: "", onerror: () => picture.replaceWith(extension) });
  return picture;
}

/** A picture opens in the page: in a chat app's web view, a link would leave the form. */
function link({ fileName }, url) {
  function onclick(event) {
    event.preventDefault();
    openDialog({ title: fileName, body: el("img.fc-picture", { src: url, alt: fileName, tabindex: 0 }), wide: true });
  }
  const opening = PICTURE.test(fileName) ? { onclick } : { download: fileName };
  return el("a.fc-file-link", { href: url, ...opening }, thumbnail(fileName, url), el("span.fc-file-name", {}, fileName));
}

function show(field, value, context) {
  return el("ul.fc-files", {}, value.map((attachment) => el("li.fc-file", {}, link(attachment, fileUrl(attachment, context)))));
}

const countHint = (count) => ngettext("At most %(count)s file.", "At most %(count)s files.", count);
const sizeHint = (bytes) => gettext("At most %(size)s each.", { size: formatSize(bytes) });
const typeHint = (accept) => gettext("File types: %(types)s.", { types: accept.join(" ") });

function hint({ maxItems, maxSize, accept = [] }) {
  return [maxItems > 1 && countHint(maxItems), maxSize && sizeHint(maxSize), accept.length && typeHint(accept)].filter(Boolean).join(" ");
}

/** Why a file is not worth uploading. */
function objection({ maxSize, accept = [] }, file) {
  if (file.size > maxSize) return sizeHint(maxSize);
  const name = file.name.toLowerCase();
  return accept.length && !accept.some((ending) => name.endsWith(ending.toLowerCase())) ? typeHint(accept) : "";
}

function control({ field, value = [], change, attributes, context }, { accept, addLabel }) {
  const list = el("ul.fc-files");
  const overflow = el("p.fc-error", { role: "alert" });
  const adders = el(
    ".fc-adders",
    {},
    chooser(addLabel, { accept: field.accept && field.accept.length ? field.accept.join() : accept, multiple: field.maxItems !== 1 }),
    !objection(field, { name: "photo.jpg", size: 0 }) && el(".fc-camera", {}, chooser(gettext("Take a photo"), { accept: "image/*", capture: "environment" })),
  );
  let entries = value.map((attachment) => ({ attachment, element: list.appendChild(el("li.fc-file")) }));

  function chooser(label, settings) {
    function onchange() {
      add(Array.from(input.files));
      input.value = ""; // So that the same file can be chosen again.
    }
    const input = el("input", { type: "file", hidden: true, onchange, ...settings });
    return [input, el("button.fc-button.fc-add", { type: "button", onclick: () => input.click() }, label)];
  }

  function add(files) {
    const room = field.maxItems ? field.maxItems - entries.length : files.length;
    put(overflow, files.length > room && `${countHint(field.maxItems)} ${gettext("The rest were not added.")}`);
    for (const file of files.slice(0, room)) {
      const entry = { element: list.appendChild(el("li.fc-file")) };
      entries.push(entry);
      holdFor(send(entry, file), context);
    }
    changed();
  }

  async function send(entry, file) {
    const bar = el("progress.fc-progress", { "aria-label": file.name });
    const pending = (status) => el(".fc-file-link", {}, thumbnail(file.name), el(".fc-file-name", {}, file.name, status));
    const failed = (message, retry) => draw(entry, file.name, [pending(el("p.fc-error", { role: "alert" }, message)), retry]);
    if (objection(field, file)) return failed(objection(field, file));
    draw(entry, file.name, pending(bar));
    try {
      const watchers = { onProgress: (part) => (bar.value = part), onStart: (cancel) => (entry.cancel = cancel) };
      entry.attachment = await uploadFile(file, file.name, context, watchers);
    } catch (error) {
      const onclick = () => holdFor(send(entry, file), context);
      return failed(error.message, el("button.fc-button.fc-plain", { type: "button", onclick }, gettext("Try again")));
    }
    draw(entry, file.name, link(entry.attachment, URL.createObjectURL(file)));
    return changed();
  }

  function draw(entry, name, content) {
    function onclick() {
      if (entry.cancel) entry.cancel();
      entries = entries.filter((other) => other !== entry);
      entry.element.remove();
      put(overflow);
      changed();
      adders.querySelector("button").focus();
    }
    const label = gettext("Remove %(name)s", { name });
    put(entry.element, content, el("button.fc-button.fc-plain.fc-remove", { type: "button", "aria-label": label, onclick }, "×"));
  }

  function changed() {
    adders.hidden = entries.length >= field.maxItems;
    change(entries.map((entry) => entry.attachment).filter(Boolean));
  }

  for (const entry of entries) draw(entry, entry.attachment.fileName, link(entry.attachment, fileUrl(entry.attachment, context)));
  adders.hidden = entries.length >= field.maxItems;
  return {
    element: el("div", { ...attributes, role: "group" }, list, adders, overflow),
    problem: () => (entries.every((entry) => entry.attachment) ? "" : gettext("A file has not been uploaded. Wait for it, try it again or remove it.")),
  };
}

const upload = {
  grouped: true,
  show,
  hint,
  control: (slot) => control(slot, { addLabel: gettext("Add a file") }),
};

const image = {
  ...upload,
  control: (slot) => control(slot, { accept: "image/*", addLabel: gettext("Add a picture") }),
};

register({ image, upload });
