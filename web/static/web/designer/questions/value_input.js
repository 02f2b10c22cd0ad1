// Entering a value of a field, as a default or in a condition, with the fill page's own controls.

import { admin } from "../../lib/console/context.js";
import { fieldBox } from "../../form/field.js";
import { ApiError } from "../../lib/api.js";

export const DICTIONARY = "dict:";
export const usesDictionary = (field) => typeof field.options === "string";

const itemsByReference = new Map();
window.addEventListener("focus", () => itemsByReference.clear()); // They may have been edited in another tab.

/** An author need not have the right to dictionaries, but may see how a field would be served. */
function itemsOf(options) {
  if (!itemsByReference.has(options)) {
    const groups = [{ key: "probe", fields: [{ key: "probe", type: "select", label: "probe", options }] }];
    const items = admin.post("forms/validate", { groups }).then((served) => served.groups[0].fields[0].options);
    itemsByReference.set(options, items.catch(withoutItems));
  }
  return itemsByReference.get(options);

  function withoutItems(error) {
    if (!(error instanceof ApiError)) throw error;
    itemsByReference.delete(options);
    return [];
  }
}

/** The field with its dictionaries copied in. */
export async function withItems(field) {
  if (field.columns) return { ...field, columns: await Promise.all(field.columns.map(withItems)) };
  return usesDictionary(field) ? { ...field, options: await itemsOf(field.options) } : field;
}

export function valueBox(field, value, changed = () => {}) {
  const surroundings = { preview: true, seatsLeft: {}, uploads: new Set(), changed: () => changed(box.value(), box.element) };
  const box = fieldBox({ ...field, required: false, help: "" }, value, surroundings);
  return box;
}
