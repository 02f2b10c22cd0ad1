// From a figure of the report to the answers behind it.

import { el } from "../../lib/dom.js";
import { mayOnForm } from "../abilities.js";
import { plain } from "../charts.js";
import { ANSWERS, address, filtersInForce, params } from "../url_state.js";

/** Null for someone who may see only the statistics. */
export function rowsAddress({ filter, status = params().status }) {
  if (!mayOnForm("read")) return null;
  const others = filtersInForce().filter((one) => JSON.stringify(one) !== JSON.stringify(filter));
  return address(ANSWERS, { form: params().form, status, filters: filter ? [...others, filter] : others });
}

/** A `wrap` for charts.js: a link, where there are rows and this person may see them. */
export function leadingTo(narrowing, count) {
  const href = count > 0 && rowsAddress(narrowing);
  return href ? (attributes, ...children) => el("a", { ...attributes, href }, children) : plain;
}

/** No filter finds the answers without a value. */
export const leadingToBucket = ({ key }, { value, count }) => (value === null ? plain : leadingTo({ filter: { field: key, op: "eq", value } }, count));
