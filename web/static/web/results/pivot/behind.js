// The filters that find the answers behind a number of a pivot. Nothing here touches the page.

import { DAY, SUBJECT } from "../usual/pivots.js";

const FILTERED_AS = { [SUBJECT]: "$subjectId", [DAY]: "$submitTime" };

function filterFor(fields, key, { value }) {
  const field = fields.find((one) => one.key === (FILTERED_AS[key] ?? key));
  if (!field) return null;
  if (value === null) return { field: field.key, op: "empty" };
  return field.ops.some((op) => op !== "range") ? { field: field.key, op: "eq", value } : { field: field.key, op: "range", from: value, to: value };
}

/**
 * For the pivot that `query` asked for, in a `row`, a `column`, both or neither. `fields` are those that the table can be
 * filtered by. Null if they cannot say it.
 */
export function filtersBehind(query, fields, row, column) {
  const own = [row && [query.rows, row], column && [query.columns, column]].filter(Boolean).map(([key, line]) => filterFor(fields, key, line));
  if (own.includes(null)) return null;
  // One day or one status lies within what was asked for. One option need not: an answer can have several.
  const isReplaced = ({ field }) => field.startsWith("$") && own.some((filter) => filter.field === field);
  const measured = query.measure.field ? [{ field: query.measure.field, op: "filled" }] : [];
  const all = [...query.filters.filter((filter) => !isReplaced(filter)), ...own, ...measured];
  return [...new Map(all.map((filter) => [JSON.stringify(filter), filter])).values()];
}
