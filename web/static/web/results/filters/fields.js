// The fields that answers can be filtered by, each with its type of filter.

import { admin, mayOn } from "../../lib/console/context.js";
import { gettext } from "../../lib/i18n.js";
import { STATUSES } from "../status.js";
import { choiceFilter, classFilter, personFilter, rangeFilter, textFilter } from "./types.js";

const PERSON = "person";
const CLASS = "class";

function filterTypeOf({ type, ops, options }) {
  if (type === PERSON) return personFilter;
  if (type === CLASS) return classFilter;
  if (options) return choiceFilter;
  return ops.includes("range") ? rangeFilter : textFilter;
}

/** A promise of the fields that this person may filter by, then what every answer has. */
export async function filterFields(form) {
  const searchable = await admin.get("data/filterFields", { formUuid: form.formUuid });
  const own = (key, label, type, op) => ({ key, label, type, ops: [op], ready: true });
  const people = [own("$submitterId", gettext("Submitter"), PERSON, "eq"), own("$subjectId", gettext("Filled in for"), PERSON, "eq")];
  const singling = [...(form.anonymous ? [] : people), own("$answerNo", gettext("Answer number"), "text", "eq")];
  const classes = [own("$subjectClass", gettext("Class"), CLASS, "in"), own("$subjectGrade", gettext("Grade"), CLASS, "in")];
  const all = [
    // A computed field is filtered as what it gives.
    ...searchable.map((field) => ({ ...field, type: form.fields.find(({ key }) => key === field.key)?.resultType ?? field.type })),
    ...(form.anonymous ? [] : classes),
    own("$submitTime", gettext("Submitted at"), "date", "range"),
    // Only the report's links make this one. People have the status tabs.
    { ...own("$status", gettext("Status"), "select", "in"), options: STATUSES.map(([value, label]) => ({ value, label })), unlisted: true },
    ...(mayOn(form, "read") ? singling : []),
  ];
  return all.map((field) => ({ ...field, form, filterType: filterTypeOf(field) }));
}
