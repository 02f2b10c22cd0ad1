// The HTML of a draft's texts, for the preview. Only the server reads markdown.

import { request } from "../../lib/api.js";
import { context } from "../../lib/console/context.js";

/** Promises by text, for the texts that were last shown. */
let known = new Map();

/** `definition` with its description and notes as they would be served. A text that gets no reply shows as it was typed. */
export async function withHtml(definition) {
  const earlier = known;
  const now = (known = new Map());

  function htmlOf({ format }, text) {
    if (format !== "markdown" || !text) return undefined;
    const ask = () => request("POST", "admin/forms/markdown", { body: { text }, query: { schId: context.schId }, quietly: true });
    if (!now.has(text)) now.set(text, earlier.get(text) ?? ask().then(({ html }) => html, () => void known.delete(text)));
    return now.get(text);
  }

  const field = async (each) => (each.format ? { ...each, html: await htmlOf(each, each.help) } : each);
  const group = async (each) => ({ ...each, fields: await Promise.all(each.fields.map(field)) });
  const [descriptionHtml, ...groups] = await Promise.all([htmlOf(definition, definition.description), ...definition.groups.map(group)]);
  return { ...definition, descriptionHtml, groups };
}
