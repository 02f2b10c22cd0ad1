// Between a page's address and what a saved view holds. Nothing here touches the page.

import { deepEqual } from "../../lib/console/equality.js";

const LAYOUT = ["status", "order", "show", "rows", "columns", "op", "field", "sort", "mark", "only"];
/** No tab has made this reference, so the page asks for the value. */
const NOT_KEPT = "view";

/** A damaged address must not be saved as "everything": it gives a filter that the server will refuse. */
function filtersIn(given) {
  try {
    const filters = Array.isArray(given) ? given : JSON.parse(given || "[]");
    return filters.map((filter) => ("ref" in filter ? { field: filter.field } : filter));
  } catch {
    return [{ field: String(given).slice(0, 40) }];
  }
}

/** `show`, the table's columns, is a list in a view and joined by commas in an address. */
export function contentsOf(parameters) {
  const layout = Object.fromEntries(LAYOUT.filter((name) => parameters[name]).map((name) => [name, parameters[name]]));
  return { filters: filtersIn(parameters.filters), layout: { ...layout, ...(layout.show && { show: layout.show.split(",") }) } };
}

export function parametersOf({ filters, layout }) {
  const asked = filters.map((filter) => (filter.op ? filter : { field: filter.field, ref: NOT_KEPT }));
  return { ...Object.fromEntries(LAYOUT.map((name) => [name, layout[name] ? String(layout[name]) : null])), filters: asked.length ? JSON.stringify(asked) : null };
}

export const isSameView = (one, other) => deepEqual(one.filters, other.filters) && deepEqual(one.layout, other.layout);
