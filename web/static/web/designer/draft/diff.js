// What differs between two docs. A doc is the parts of a form that its author changes.

import { deepEqual } from "../../lib/console/equality.js";

const PARTS = ["code", "appCode", "name", "description", "audience", "settings", "groups"];

export const docOf = (form) => structuredClone(Object.fromEntries(PARTS.map((part) => [part, form[part]])));

export const changedParts = (one, other) => PARTS.filter((part) => !deepEqual(one[part], other[part]));

/** Each part or single setting that differs, as a function that copies it from one doc to another. */
export function changesBetween(base, doc) {
  const settings = Object.keys({ ...doc.settings, ...base.settings }).filter((name) => !deepEqual(doc.settings[name], base.settings[name]));
  const parts = changedParts(base, doc).filter((part) => part !== "settings");
  return [...parts.map((part) => copier(part, (whole) => whole)), ...settings.map((name) => copier(name, (whole) => whole.settings))];
}

function copier(name, holder) {
  return (from, to) => {
    if (name in holder(from)) holder(to)[name] = structuredClone(holder(from)[name]);
    else delete holder(to)[name];
  };
}
