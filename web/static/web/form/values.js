import { RENDERERS } from "./renderers.js";

/** `0` and `false` are answers. */
export function isEmpty(value) {
  if (value === undefined || value === null || value === "") return true;
  return typeof value === "object" && Object.keys(value).length === 0;
}

/** Keys are the author's, so "constructor" must not find what every object inherits. */
export function own(object, key) {
  return object && Object.prototype.hasOwnProperty.call(object, key) ? object[key] : undefined;
}

export function fieldsOf(groups) {
  return [].concat(...groups.map((group) => group.fields));
}

/** Whether a person fills it in. The others are worked out, and are never sent or kept in a draft. */
export const isTyped = (field) => !field.resultType && !field.readOnly;

export function defaultsOf(groups) {
  const values = {};
  for (const field of fieldsOf(groups)) {
    const { initial } = RENDERERS[field.type] || {};
    const value = isEmpty(field.default) && initial ? initial(field) : field.default;
    if (!isEmpty(value)) values[field.key] = value;
  }
  return values;
}

/** What some fields' boxes hold, by key. */
export function valuesOf(boxes) {
  const values = {};
  for (const box of boxes) if (box.value() !== undefined) values[box.field.key] = box.value();
  return values;
}
