// Files in and out.

import { button, icon } from "../lib/console/components.js";
import { admin, context } from "../lib/console/context.js";
import { ApiError, request } from "../lib/api.js";
import { el, put, uniqueId } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { chooserTypes } from "../lib/media_types.js";
import { notice, stepHeading } from "./steps.js";

export function upload(path, fields, onProgress) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const each of [value].flat().filter(Boolean)) body.append(name, each);
  }
  return request("POST", `admin/${path}`, { body, query: { schId: context.schId }, onProgress });
}

export const downloadButton = (label, path, query) => button(label, () => admin.download("GET", path, { query }), { symbol: "download" });

export const causeOf = (error) => (error.errors.length ? error.errors.map(({ msg }) => msg).join(" ") : error.message);

/** `send(file, onProgress)` takes the chosen file on; its refusal is shown here. */
export function fileChooser(advice, templates, send) {
  const input = el("input", { type: "file", id: uniqueId(), accept: chooserTypes([".xlsx", ".xls", ".csv", ".tsv", ".txt"]), onchange: take });
  const [state, refusal] = [el(".stack.tight", { role: "status" }), el("div", { role: "alert" })];

  async function take() {
    const [file] = input.files;
    if (!file) return;
    const bar = el("progress", { "aria-label": file.name });
    put(refusal);
    put(state, el("p.hint", {}, gettext("Reading %(name)s…", { name: file.name })), bar);
    try {
      await send(file, (share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value")));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      put(refusal, notice("bad", el("strong", {}, file.name), el("p", {}, causeOf(error))));
    } finally {
      put(state);
      input.value = ""; // so that the same file, once corrected, can be chosen again
    }
  }

  // The input covers the zone, so the browser itself takes a dropped file.
  const zone = el(".dropzone", {}, icon("upload_file"), el("label.heading", { for: input.id }, gettext("Choose a file, or drop it here")), el("p.hint", {}, gettext(".xlsx, .xls or CSV. Nothing is imported until you have seen the preview.")), input);
  return el(
    ".card.stack",
    {},
    el(".stack.tight", {}, stepHeading(templates.length ? gettext("Use the sheet that you have, or fill in a template") : gettext("Use the sheet that you have")), el("p.hint", {}, advice)),
    templates.length > 0 && el(".row", {}, templates),
    zone,
    state,
    refusal,
  );
}
