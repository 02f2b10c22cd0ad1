// A value on one line of the table.

import { icon } from "../../../lib/console/components.js";
import { renderValue } from "../../../form/answer.js";
import { labelOf } from "../../../form/fields/choices.js";
import { fieldsOf, isEmpty, own } from "../../../form/values.js";
import { el } from "../../../lib/dom.js";
import { gettext, ngettext } from "../../../lib/i18n.js";
import { rendering } from "../versions.js";

const marked = (symbol, text) => el("span.marked", {}, icon(symbol), text);
const files = (symbol) => (field, value) => marked(symbol, value.length > 1 ? ngettext("%(count)s file", "%(count)s files", value.length) : value[0].fileName);

// The types whose full view needs more than a line, or would load files for every row.
const BRIEF = {
  upload: files("attach_file"),
  image: files("image"),
  signature: () => marked("draw", gettext("Signed")),
  table: (field, value) => marked("table_rows", ngettext("%(count)s row", "%(count)s rows", value.length)),
  ranking: (field, value) => value.map((one) => labelOf(field.options, one)).join(" > "),
  matrix: (field, value) =>
    field.rows.filter((row) => own(value, row.value)).map((row) => `${row.label}: ${labelOf(field.options, value[row.value])}`).join(" · "),
};

const fieldsByKey = new WeakMap();

function fieldIn(groups, key) {
  if (!fieldsByKey.has(groups)) fieldsByKey.set(groups, new Map(fieldsOf(groups).map((field) => [field.key, field])));
  return fieldsByKey.get(groups).get(key);
}

/** Null where the answer has no value. */
export function briefValue(item, key) {
  const [field, value] = [fieldIn(item.groups, key), own(item.values, key)];
  if (!field || isEmpty(value)) return null;
  return (BRIEF[field.type] ?? renderValue)(field, value, rendering(item));
}
