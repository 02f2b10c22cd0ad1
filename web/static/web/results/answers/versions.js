// An answer is labelled by the version that it was given in.

import { readable } from "../../form/masks.js";
import { admin } from "../../lib/console/context.js";

const loaded = new Map();

/** A promise of the items, each with the `schema` of its own version, and the `groups` to draw it by. */
export async function withGroups(form, items) {
  loaded.set(form.version, form);
  const lacking = new Set(items.map((item) => item.version).filter((version) => !loaded.has(version)));
  const load = async (version) => loaded.set(version, await admin.get("data/schema", { formUuid: form.formUuid, version }));
  await Promise.all([...lacking].map(load));
  return items.map((item) => ({ ...item, schema: loaded.get(item.version), groups: readable(loaded.get(item.version).groups, item.masked) }));
}

/** What the renderer needs to name an answer's people and to reach its files. */
export const rendering = ({ people, schId }) => ({ people, query: { schId } });
