// The table's columns, and which of them this person shows. Their keys and headings are those of the export.

import { admin, context } from "../../../lib/console/context.js";
import { ask } from "../../../lib/console/input_dialog.js";
import { fieldsOf } from "../../../form/values.js";
import { formatTime } from "../../../lib/format.js";
import { gettext } from "../../../lib/i18n.js";
import { answerBadge } from "../../status.js";
import { columnPicker } from "../column_picker.js";
import { briefValue } from "./cells.js";

const FIELDS_SHOWN_AT_FIRST = 15;

/** An anonymous answer has a day, and no time. */
export const timeOn = (form, iso) => (form.anonymous ? iso.slice(0, 10) : formatTime(iso));

function fieldColumns({ fields, retiredFields }) {
  return [...fields, ...retiredFields].map((field, index) => ({
    key: field.key,
    note: index >= fields.length && gettext("No longer asked"),
    standard: index < Math.min(fields.length, FIELDS_SHOWN_AT_FIRST),
    cell: (item) => briefValue(item, field.key),
  }));
}

function changedLabels({ groups, prefilled }) {
  return fieldsOf(groups).filter(({ key }) => Object.hasOwn(prefilled, key)).map(({ label }) => label).join("; ") || null;
}

function allColumns(form, hasRows) {
  const column = (key, standard, cell) => ({ key, standard, cell });
  const people = [
    column("$subject", true, (item) => item.subjectName),
    column("$subjectClass", true, (item) => item.subjectClass),
    column("$subjectGrade", false, (item) => item.subjectGrade),
    column("$subjectNumber", false, (item) => item.subjectNumber),
    column("$submitter", false, (item) => item.submitterName),
  ];
  return [
    ...(form.anonymous ? [] : people),
    column("$status", true, (item) => answerBadge(item)),
    column("$submitTime", true, (item) => timeOn(form, item.submitTime)),
    ...(form.anonymous ? [] : [column("$changed", hasRows, changedLabels)]),
    ...fieldColumns(form),
    column("$remark", false, (item) => item.remark || null),
    column("$version", false, (item) => item.version),
  ];
}

/** Only departures from the standard are kept, so that a field added later shows up. */
export async function columnsOf(form) {
  const exported = await admin.get("data/export/columns", { formUuid: form.formUuid });
  const headings = new Map(exported.map(({ key, name }) => [key, name]));
  const hasRows = exported.some(({ key, standard }) => key === "$changed" && standard);
  const all = allColumns(form, hasRows).map((column) => ({ ...column, label: headings.get(column.key) }));
  const storageKey = `formcenter:columns:${context.userId}:${form.formUuid}`;
  const departures = () => new Map(JSON.parse(localStorage.getItem(storageKey)));

  function shown() {
    const chosen = departures();
    return all.filter(({ key, standard }) => chosen.get(key) ?? standard);
  }

  /** A promise of whether the choice was saved. */
  function choose() {
    const standard = all.filter((column) => column.standard).map(({ key }) => key);
    const list = columnPicker(all, shown().map(({ key }) => key), [[gettext("Standard"), standard]]);
    function submit() {
      const chosen = new Set(list.chosen());
      const changed = all.filter((column) => chosen.has(column.key) !== column.standard);
      localStorage.setItem(storageKey, JSON.stringify(changed.map(({ key }) => [key, chosen.has(key)])));
    }
    return ask({ title: gettext("Columns"), intro: list.element, action: gettext("Apply"), submit });
  }

  return { shown, choose, numberHeading: headings.get("$answerNo") };
}
