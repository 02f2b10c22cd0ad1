// The operations that only a formula has. A filling page loads them only for a form with one.

import { RENDERERS } from "../renderers.js";
import { own } from "../values.js";
import { Decimal } from "./decimal.js";
import { compare, comparison, evaluate, FORMULAS, ofValues, OPERATIONS, read } from "./evaluation.js";

const STORED_DIGITS = 15;
const LONGEST_TEXT = 10000;
const HIGHEST_EXPONENT = 10;
const DAY_S = 24 * 60 * 60;

const ARITHMETIC = {
  "+": (one, other) => one.plus(other),
  "-": (one, other) => one.plus(other.negated()),
  "*": (one, other) => one.times(other),
  "/": (one, other) => one.dividedBy(other),
  "^": power,
};

const step = (one, sign, other) => (one === null || other === null ? null : ARITHMETIC[sign](Decimal.of(one), Decimal.of(other)));

function power(base, exponent) {
  const count = exponent.wholeBetween(0, HIGHEST_EXPONENT);
  return count === null ? null : new Array(count).fill(base).reduce((product, factor) => step(product, "*", factor), Decimal.of(1));
}

function arithmetic(scope, first, ...rest) {
  let result = evaluate(first, scope);
  for (let index = 0; index < rest.length; index += 2) result = step(result, rest[index], evaluate(rest[index + 1], scope));
  return result;
}

function round(number, places = 0) {
  const count = Decimal.of(places).wholeBetween(-STORED_DIGITS, STORED_DIGITS);
  return count === null ? null : Decimal.of(number).round(count).bounded();
}

function textOf(value) {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return typeof value === "number" ? String(Decimal.of(value)) : String(value);
}

const keptText = (text) => (text && (text.length <= LONGEST_TEXT || Array.from(text).length <= LONGEST_TEXT) ? text : null);
const itemsOf = (values) => [].concat(...values).filter((item) => item !== null);
const sum = (items) => items.reduce((total, item) => step(total, "+", item), Decimal.of(0));

/** An operation that is empty if any operand is. */
const ofFilled = (operate) => ofValues((...values) => (values.includes(null) ? null : operate(...values)));
/** An operation on all the items of its operands. */
const ofItems = (operate) => ofValues((...values) => operate(itemsOf(values)));
const extreme = (sign) => ofItems((items) => (items.length ? items.reduce((best, item) => (compare(item, best) * sign > 0 ? item : best)) : null));

/** Of a date, a datetime or a time. UTC has no summer time, and neither has a formula. */
function secondsOf(moment) {
  const full = moment.includes("-") ? `${moment}T00:00`.split("T", 2).join("T") : `1970-01-01T${moment}`;
  return Date.parse(`${full}Z`) / 1000;
}

function between(end, start, unit) {
  const seconds = secondsOf(end) - secondsOf(start);
  return Number.isNaN(seconds) ? null : step(seconds, "/", unit);
}

function column({ held }, key, columnKey, reading) {
  const rows = held.get(key);
  return Array.isArray(rows) ? itemsOf(rows.map((row) => read(own(row, columnKey), reading))) : [];
}

Object.assign(OPERATIONS, {
  number: (scope, text) => Decimal.of(text),
  fact: ({ facts }, name) => own(facts, name) || null,
  column,
  "=": comparison((order) => order === 0, false),
  "<>": comparison((order) => order !== 0, true),
  "<=": comparison((order) => order <= 0),
  ">=": comparison((order) => order >= 0),
  IF: (scope, condition, then, otherwise = ["constant", null]) => evaluate(evaluate(condition, scope) ? then : otherwise, scope),
  HAS: ofValues((list, value) => value !== null && itemsOf([list]).some((item) => compare(item, value) === 0)),
  arithmetic,
  negative: ofFilled((number) => Decimal.of(number).negated()),
  "&": ofItems((parts) => keptText(parts.map(textOf).join(""))),
  ROUND: ofFilled(round),
  SUM: ofItems(sum),
  AVERAGE: ofItems((items) => step(sum(items), "/", items.length)),
  MIN: extreme(-1),
  MAX: extreme(1),
  COUNT: ofItems((items) => items.length),
  DAYS: ofFilled((end, start) => between(end.slice(0, 10), start.slice(0, 10), DAY_S)),
  HOURS: ofFilled((end, start) => between(end, start, 60 * 60)),
  midnight: ofFilled((date) => `${date}T00:00`),
});

/** A result as the server stores it, which is what later formulas read. */
FORMULAS.stored = (result, field) => {
  if (typeof result === "string") return keptText(result);
  if (typeof result !== "number" && !(result instanceof Decimal)) return result;
  const { decimals } = { ...RENDERERS[field.type], ...field };
  const rounded = Decimal.of(result).round(decimals);
  return Math.max(rounded.digits.length, rounded.size) > STORED_DIGITS ? null : Number(rounded);
};
