// What can be filtered by, and how each kind of filter is typed in and put into words.

import { admin } from "../../console/context.js";
import { gettext } from "../../lib/i18n.js";
import { mayOnForm } from "../abilities.js";
import { choiceKind, classKind, personKind, rangeKind, textKind } from "./types.js";

const PERSON = "person";
const CLASS = "class";

function kindOf({ type, ops, options }) {
  if (type === PERSON) return personKind;
  if (type === CLASS) return classKind;
  if (options) return choiceKind;
  return ops.includes("range") ? rangeKind : textKind;
}

/** A promise of the fields that this person may filter by, then what every answer has. */
export async function filterFields(form) {
  const searchable = await admin.get("data/filterFields", { formUuid: form.formUuid });
  const own = (key, label, type, op) => ({ key, label, type, ops: [op], ready: true });
  const people = [own("$submitterId", gettext("Sent by"), PERSON, "eq"), own("$subjectId", gettext("About"), PERSON, "eq")];
  const singling = [...(form.anonymous ? [] : people), own("$answerNo", gettext("Answer number"), "text", "eq")];
  const classes = [own("$subjectClass", gettext("Class"), CLASS, "in"), own("$subjectGrade", gettext("Grade"), CLASS, "in")];
  const all = [
    ...searchable,
    ...(form.anonymous ? [] : classes),
    own("$submitTime", gettext("Sent at"), "date", "range"),
    ...(mayOnForm("read") ? singling : []),
  ];
  return all.map((field) => ({ ...field, kind: kindOf(field) }));
}
