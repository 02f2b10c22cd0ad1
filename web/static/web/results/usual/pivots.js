// The pivots that people usually want of a form, read from its questions. Nothing here touches the page.

import { gettext } from "../../lib/i18n.js";

export const [CLASS, GRADE, SUBJECT, DAY, TARGET, TARGET_SUBJECT, SCHOOL] = ["$subjectClass", "$subjectGrade", "$subject", "$day", "$target", "$targetSubject", "$school"];
export const THIS_WEEK = { field: "$submitTime", op: "range", from: "weekStart", to: "today" };
const MOST_IN_AN_ORDER = 9;

const groupOf = (form, key) => form.groups.find(({ fields }) => fields.some((field) => field.key === key));
const specOf = (form, key) => form.fields.find((field) => field.key === key) ?? {};

/** The lowest value of this number at which the form shows something more, as a morning check warns of a fever. */
export function thresholdOf(form, key) {
  const parts = form.groups.flatMap((group) => [group, ...group.fields]);
  const conditions = parts.flatMap(({ showIf }) => showIf?.all ?? showIf?.any ?? []);
  const limits = conditions.filter(({ field, op, value }) => field === key && op === "gt" && typeof value === "number").map(({ value }) => value);
  if (!limits.length) return null;
  const limit = Math.min(...limits);
  const scale = 10 ** (specOf(form, key).decimals ?? String(limit).split(".")[1]?.length ?? 0);
  return (Math.floor(Number((limit * scale).toFixed(6))) + 1) / scale;
}

/** Filters for those who were asked this question, so that a supplier's total leaves out who orders nothing. */
function thoseAsked(form, key, choices) {
  const conditions = [groupOf(form, key), specOf(form, key)].flatMap((part) => part?.showIf?.all ?? []);
  const usable = conditions.filter(({ field, op }) => op === "eq" && choices.some((choice) => choice.key === field));
  return form.anonymous ? [] : usable.map(({ field, op, value }) => ({ field, op, value }));
}

/** How many of something are ordered, as opposed to a mark or a measurement. */
const isQuantity = ({ decimals, min, max }) => decimals === 0 && min === 0 && max <= MOST_IN_AN_ORDER;

/** [{ name, parameters }], the likeliest first. `pivotFields` is the reply of that call: what this person may use. */
export function usualPivots(form, pivotFields) {
  // Opening a link must not log a search of sensitive values.
  const [dimensions, numbers] = [pivotFields.dimensions, pivotFields.measures].map((list) => list.filter(({ key, ready }) => ready && !specOf(form, key).sensitive));
  const has = (key) => dimensions.some((dimension) => dimension.key === key);
  const isNumber = ({ key }) => numbers.some((number) => number.key === key);
  const optionCount = ({ key }) => specOf(form, key).options?.length ?? 0;
  const choices = dimensions.filter((one) => one.type && !isNumber(one) && one.type !== "date").sort((one, other) => optionCount(other) - optionCount(one));
  const asksFamilies = form.audiences.some((role) => ["STUDENT", "PARENT"].includes(role)) && form.settings.oncePer !== "school";
  const rows = has(SCHOOL) ? SCHOOL : asksFamilies && CLASS;
  const each = (label) => (rows === SCHOOL ? gettext("%(label)s by school", { label }) : gettext("%(label)s by class", { label }));
  /** The choice with the most options beside a quantity is its size. */
  const sizeOf = ({ key }) => isQuantity(specOf(form, key)) && choices.find((choice) => optionCount(choice) && groupOf(form, choice.key) === groupOf(form, key));

  function week() {
    const watched = numbers.find(({ key }) => thresholdOf(form, key) !== null) ?? numbers[0];
    const name = watched ? gettext("This week by day: %(label)s and who is missing", watched) : gettext("This week by day: who is missing");
    return { name, parameters: { rows: SUBJECT, columns: DAY, ...(watched && { op: "max", field: watched.key }), filters: [THIS_WEEK] } };
  }
  const byTeacher = ({ key, label }) => ({ name: gettext("Mean by teacher: %(label)s", { label }), parameters: { rows: TARGET, op: "mean", field: key, sort: "-total" } });
  const byOption = ({ key, label }, more) => ({ name: each(label), parameters: { rows, columns: key, filters: thoseAsked(form, key, choices), ...more } });
  function byNumber(number) {
    const [size, field] = [sizeOf(number), number.key];
    if (size) return byOption({ key: size.key, label: gettext("%(quantity)s in each %(size)s", { quantity: number.label, size: size.label }) }, { op: "sum", field });
    const [op, label] = isSummed(number) ? ["sum", gettext("Sum of %(label)s", number)] : ["mean", gettext("Mean %(label)s", number)];
    return { name: each(label), parameters: { rows, op, field } };
  }
  // An order's calculations are amounts, and a school reports head counts.
  const isSummed = ({ key, type }) => (numbers.some(sizeOf) && type === "computed") || (rows === SCHOOL && form.settings.oncePer === "school" && specOf(form, key).decimals === 0);
  // A calculation, such as a quiz's score or the sum of the marks, is what the other questions lead to.
  const isResult = (number) => number.type === "computed" && !isSummed(number);
  const [results, plain] = [numbers.filter(isResult), numbers.filter((number) => !isResult(number))];
  const [first, ...others] = choices.map((choice) => byOption(choice));

  return [
    form.settings.oncePer === "day" && has(SUBJECT) && has(DAY) && week(),
    has(TARGET) && [...results, ...plain].map(byTeacher),
    has(rows) && [results.map(byNumber), first, plain.map(byNumber), others],
  ].flat(2).filter(Boolean);
}
