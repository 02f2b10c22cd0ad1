// Entering a value of a field, as a default or in a condition, with the fill page's own controls.

import { admin } from "../../lib/console/context.js";
import { TYPES } from "../../lib/console/forms/field_types.js";
import { fieldBox } from "../../form/field.js";
import { ApiError } from "../../lib/api.js";

export const DICTIONARY = "dict:";
export const usesDictionary = (field) => typeof field.options === "string";

const itemsByReference = new Map();
window.addEventListener("focus", () => itemsByReference.clear()); // They may have been edited in another tab.

/** An author need not have the right to dictionaries, but may see how a field would be served. */
function itemsOf({ type, options }) {
  const probe = { key: "probe", type: TYPES[type].tree ? type : "select", label: "probe", options };
  const reference = `${probe.type} ${options}`;
  if (!itemsByReference.has(reference)) {
    const groups = [{ key: "probe", fields: [probe] }];
    const items = admin.post("forms/validate", { groups }).then((served) => served.groups[0].fields[0].options);
    itemsByReference.set(reference, items.catch(withoutItems));
  }
  return itemsByReference.get(reference);

  function withoutItems(error) {
    if (!(error instanceof ApiError)) throw error;
    itemsByReference.delete(reference);
    return [];
  }
}

/** The field with its dictionaries copied in. */
export async function withItems(field) {
  if (field.columns) return { ...field, columns: await Promise.all(field.columns.map(withItems)) };
  return usesDictionary(field) ? { ...field, options: await itemsOf(field) } : field;
}

export function valueBox(field, value, changed = () => {}) {
  const surroundings = { preview: true, seatsLeft: {}, uploads: new Set(), changed: () => changed(box.value(), box.element) };
  const box = fieldBox({ ...field, required: false, help: "" }, value, surroundings);
  return box;
}
