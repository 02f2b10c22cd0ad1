// What can be filtered by, and how each kind of filter is typed in and put into words.

import { admin, may } from "../../console/context.js";
import { gettext } from "../../lib/i18n.js";
import { choiceKind, personKind, rangeKind, textKind } from "./kinds.js";

const PERSON = "person";

function kindOf({ type, ops, options }) {
  if (type === PERSON) return personKind;
  if (options) return choiceKind;
  return ops.includes("range") ? rangeKind : textKind;
}

/** A promise of the form's searchable fields, then what every answer has. */
export async function filterFields(form) {
  const searchable = await admin.get("data/filterFields", { formUuid: form.formUuid });
  const own = (key, label, type, op) => ({ key, label, type, ops: [op], ready: true });
  const people = [own("$submitterId", gettext("Sent by"), PERSON, "eq"), own("$subjectId", gettext("About"), PERSON, "eq")];
  const singling = [...(form.anonymous ? [] : people), own("$answerNo", gettext("Answer number"), "text", "eq")];
  const seesRows = may("read");
  const all = [
    ...searchable.filter(({ key }) => seesRows || !form.sensitiveKeys.includes(key)),
    own("$submitTime", gettext("Sent at"), "date", "range"),
    ...(seesRows ? singling : []),
  ];
  return all.map((field) => ({ ...field, kind: kindOf(field) }));
}
