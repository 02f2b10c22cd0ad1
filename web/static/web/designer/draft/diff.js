// What differs between two docs. A doc is the parts of a form that its author changes.

import { deepEqual } from "../../lib/console/equality.js";

const PARTS = ["code", "appCode", "name", "description", "format", "audience", "settings", "groups"];

export const withoutFields = (block) => ({ ...block, fields: undefined });

/** The server trims a name and completes a time. That is nobody's change, so a text stays as one of `sent` has it. */
export function docOf(form, ...sent) {
  const doc = structuredClone(Object.fromEntries(PARTS.map((part) => [part, form[part]])));
  for (const each of sent.filter(Boolean)) {
    for (const part of ["code", "name", "description"]) if (doc[part] && doc[part] === each[part]?.trim()) doc[part] = each[part];
    for (const name of ["opensAt", "closesAt"]) if (doc.settings[name]?.startsWith(`${each.settings[name]}:00`)) doc.settings[name] = each.settings[name];
  }
  return doc;
}

/** The names whose values differ in two records. */
export const changedNames = (one, other) => Object.keys({ ...one, ...other }).filter((name) => !deepEqual(one[name], other[name]));

/** `doc` with the settings of these `names` as `settings` has them. */
export function withSettings(doc, names, settings) {
  const entries = Object.entries({ ...doc.settings, ...Object.fromEntries(names.map((name) => [name, settings[name]])) });
  return { ...doc, settings: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}
