// A form's steps as one reads them: "Class teacher; then Grade head if Days of leave > 3".

import { formatList } from "../../lib/console/format.js";
import { fieldsOf } from "../../form/values.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { conditionIn, kindOf } from "../draft/steps.js";
import { choicesOf, vocabulary } from "../formulas/vocabulary.js";
import { withItems } from "../questions/value_input.js";
import { namesOf } from "../settings/roster.js";

/** By kind of step: how it is offered, and the name that it starts with. */
export const KINDS = {
  classTeacher: { label: gettext("The pupil's class teacher"), name: pgettext("step", "Class teacher") },
  gradeHead: { label: gettext("The head of the pupil's grade"), name: pgettext("step", "Grade head") },
  people: { label: gettext("Staff whom I name"), name: pgettext("step", "Approver") },
  assignee: { label: gettext("Someone named at the step before"), name: pgettext("step", "Assignee") },
};

export const TESTS = {
  ">": ">",
  ">=": "≥",
  "<": "<",
  "<=": "≤",
  "=": pgettext("condition", "is"),
  "<>": pgettext("condition", "is not"),
  has: pgettext("condition", "includes"),
  lacks: pgettext("condition", "does not include"),
  filled: pgettext("condition", "is answered"),
  empty: pgettext("condition", "is not answered"),
};

export const yesAndNo = () => [{ value: true, label: gettext("Yes") }, { value: false, label: gettext("No") }];

/** By user id. The words are drawn after each keystroke, so a name is asked for once. */
export const staffNames = new Map();

export async function loadNames(steps) {
  const missing = steps.flatMap(({ by }) => by.people ?? []).filter((userId) => !staffNames.has(userId));
  for (const [userId, name] of await namesOf(missing, gettext("Someone who has left"))) staffNames.set(userId, name);
}

export async function conditionInWords(formula, doc) {
  const fields = await Promise.all(fieldsOf(doc.groups).map(withItems));
  const { key, test, value } = conditionIn(formula) ?? {};
  const field = fields.find((each) => each.key === key);
  if (!field) return vocabulary(fields).shown(formula);
  const chosen = [...choicesOf(field), ...yesAndNo()].find((each) => each.value === value);
  return [field.label, TESTS[test], chosen ? gettext("“%(label)s”", chosen) : value].filter((part) => part !== undefined).join(" ");
}

function whoInWords(step) {
  const { name, label } = KINDS[kindOf(step)];
  const people = step.by.people?.map((userId) => staffNames.get(userId));
  const who = people ? formatList(people, undefined, "disjunction") || gettext("nobody named yet") : step.by === "assignee" ? label : name;
  if (step.name === name) return who;
  return step.name.startsWith(who) ? step.name : gettext("%(name)s (%(who)s)", { name: step.name, who });
}

export async function stepsInWords(steps, doc) {
  await loadNames(steps);
  const parts = await Promise.all(steps.map(async (step) => ({ who: whoInWords(step), condition: "if" in step && (await conditionInWords(step.if, doc)) })));
  function extended(earlier, part) {
    if (!earlier) return part.condition ? gettext("%(who)s if %(condition)s", part) : part.who;
    return part.condition ? gettext("%(earlier)s; then %(who)s if %(condition)s", { earlier, ...part }) : gettext("%(earlier)s; then %(who)s", { earlier, ...part });
  }
  return parts.reduce(extended, "");
}
