// The table's columns, and which of them this person shows. Their keys are those of the export.

import { context } from "../../../lib/console/context.js";
import { ask } from "../../../lib/console/input_dialog.js";
import { formatTime } from "../../../lib/format.js";
import { gettext } from "../../../lib/i18n.js";
import { answerBadge } from "../../status.js";
import { columnPicker } from "../column_picker.js";
import { briefValue } from "./cells.js";

const FIELDS_SHOWN_AT_FIRST = 15;

/** An anonymous answer has a day, and no time. */
export const timeOn = (form, iso) => (form.anonymous ? iso.slice(0, 10) : formatTime(iso));

function fieldColumns({ fields, retiredFields, groups }) {
  const all = [...fields, ...retiredFields];
  const uses = new Map();
  for (const { label } of all) uses.set(label, (uses.get(label) ?? 0) + 1);
  // Two fields with one label are told apart by their group, or else by their key.
  function distinct(field) {
    const group = groups.find((one) => one.fields.includes(field));
    const alone = group?.title && group.fields.filter(({ label }) => label === field.label).length === 1;
    return `${field.label} (${alone ? group.title : field.key})`;
  }
  return all.map((field, index) => ({
    key: field.key,
    label: uses.get(field.label) > 1 ? distinct(field) : field.label,
    note: index >= fields.length && gettext("No longer asked"),
    standard: index < Math.min(fields.length, FIELDS_SHOWN_AT_FIRST),
    cell: (item) => briefValue(item, field.key),
  }));
}

function allColumns(form) {
  const column = (key, label, standard, cell) => ({ key, label, standard, cell });
  const people = [
    column("$subject", gettext("Filled in for"), true, (item) => item.subjectName),
    column("$subjectClass", gettext("Class"), true, (item) => item.subjectClass),
    column("$subjectGrade", gettext("Grade"), false, (item) => item.subjectGrade),
    column("$subjectNumber", gettext("Pupil number"), false, (item) => item.subjectNumber),
    column("$submitter", gettext("Submitter"), false, (item) => item.submitterName),
  ];
  return [
    ...(form.anonymous ? [] : people),
    column("$status", gettext("Status"), true, (item) => answerBadge(item)),
    column("$submitTime", gettext("Submitted at"), true, (item) => timeOn(form, item.submitTime)),
    ...fieldColumns(form),
    column("$remark", gettext("Remark"), false, (item) => item.remark || null),
    column("$version", gettext("Version"), false, (item) => item.version),
  ];
}

/** Only departures from the standard are kept, so that a field added later shows up. */
export function columnsOf(form) {
  const all = allColumns(form);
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

  return { shown, choose };
}
