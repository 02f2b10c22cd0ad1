// From a figure of the report to the answers behind it.

import { mayOn } from "../../lib/console/context.js";
import { el } from "../../lib/dom.js";
import { plain } from "../charts.js";
import { ANSWERS, address, criteria } from "../url_state.js";

/** `form.implied` are the filters that the report applied unasked. Null for someone who may see only the statistics. */
export function rowsAddress(form, { filter, status = criteria().status }) {
  if (!mayOn(form, "read")) return null;
  const others = [...criteria().filters, ...(status ? [] : form.implied)].filter((one) => JSON.stringify(one) !== JSON.stringify(filter));
  return address(ANSWERS, { form: form.formUuid, status, filters: filter ? [...others, filter] : others });
}

/** A `wrap` for charts.js: a link, where there are rows and this person may see them. */
export function leadingTo(form, narrowing, count) {
  const href = count > 0 && rowsAddress(form, narrowing);
  return href ? (attributes, ...children) => el("a", { ...attributes, href }, children) : plain;
}

export const leadingToBucket = ({ form, key }, { value, count }) => leadingTo(form, { filter: value === null ? { field: key, op: "empty" } : { field: key, op: "eq", value } }, count);
