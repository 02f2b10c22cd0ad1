// The parts of a proposed form: its columns or fields, and the remarks on what it lacks.

import { badge, select, table } from "../../lib/console/components.js";
import { TYPES } from "../../lib/console/forms/field_types.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { columnName, notice, samples, scroller } from "../steps.js";

const SHOWN = 6;

const firstOf = (texts) => [...texts.slice(0, SHOWN), ...(texts.length > SHOWN ? ["…"] : [])];

function details(field) {
  const marks = [field.required && gettext("Required"), field.sensitive && gettext("Sensitive"), field.showIf && gettext("Has a condition")];
  const parts = (field.options ?? field.columns ?? []).map(({ label }) => label);
  return el(".row", {}, marks.filter(Boolean).map((mark) => badge(mark, "info")), parts.length > 0 && samples(firstOf(parts)));
}

/** `onType(letter, type)` is told of each correction. */
export function columnTable({ columns, groups }, onType) {
  const fields = groups.flatMap((group) => group.fields);
  const kept = columns.filter(({ type }) => type);
  function row(column) {
    const choices = [...column.fits.map((type) => [type, TYPES[type].label]), ["", gettext("Do not import")]];
    const attributes = { "data-name": column.letter, "aria-label": `${column.letter} ${column.heading}`, class: !column.type && "unread" };
    const type = select(choices, column.type ?? "", { ...attributes, onchange: ({ target }) => onType(column.letter, target.value) });
    return [columnName(column), samples(column.samples), type, column.type && details(fields[kept.indexOf(column)])];
  }
  const headings = [gettext("Column in your sheet"), gettext("First values"), gettext("Import as"), gettext("Options and settings")];
  return scroller(gettext("Review the questions"), table(headings, columns.map(row)));
}

export function fieldTable({ groups }) {
  const row = (group) => (field) => [[el("span.row-title", {}, field.label), group.title && el("p.hint", {}, group.title)], TYPES[field.type].label, details(field)];
  const headings = [pgettext("import", "Question"), gettext("Import as"), gettext("Options and settings")];
  return scroller(gettext("Review the questions"), table(headings, groups.flatMap((group) => group.fields.map(row(group)))));
}

export function remarkList(remarks) {
  if (!remarks.length) return null;
  const title = ngettext("%(count)s thing is not carried over as it was", "%(count)s things are not carried over as they were", remarks.length);
  const headings = [gettext("Sheet"), pgettext("import", "Row"), pgettext("import", "Column"), gettext("What happens to it")];
  return [notice("warn", title), scroller(title, table(headings, remarks.map(({ sheet, rows, column, msg }) => [sheet, rows.join(", "), column, msg])))];
}
