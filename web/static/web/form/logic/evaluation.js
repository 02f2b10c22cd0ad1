// Evaluates the trees that the server made of a form's conditions and formulas, as forms_app/formulas/evaluation.py does.
// Here is only what a `showIf` object needs. functions.js adds the rest, for the forms that have a formula.

import { isEmpty, own } from "../values.js";

/** What functions.js and formulas.js add, once they are loaded. */
export const FORMULAS = {};

/** How a field's value is read. A mistyped number or a mask is empty. */
export const READINGS = {
  plain: (value) => value,
  number: (value) => (typeof value === "number" ? value : null),
  clock: (value) => String(value).replace(/(\d\d:\d\d):00$/, "$1"),
  paths: (value) => (Array.isArray(value) ? value.map((part, index) => value.slice(0, index + 1).join("/")) : null),
  pairs: (value) => Object.entries(value).map((pair) => pair.join("/")),
  opaque: (value) => (Array.isArray(value) ? value : true),
};

export const read = (value, reading) => (isEmpty(value) ? null : READINGS[reading](value));

/** Negative, zero or positive. Two of JavaScript's numbers compare exactly, as a value has at most 15 digits. */
export function compare(one, other) {
  if (one.compare) return one.compare(other);
  return other.compare ? -other.compare(one) : (one > other) - (one < other);
}

/** An operation that takes the values of its trees. */
export const ofValues = (operate) => (scope, ...trees) => operate(...trees.map((tree) => evaluate(tree, scope)));

export const comparison = (holds, withOneEmpty = null) =>
  ofValues((one, other) => {
    if (one === null || other === null) return one === other ? null : withOneEmpty;
    return holds(compare(one, other));
  });

export const OPERATIONS = {
  constant: (scope, value) => value,
  number: (scope, text) => Number(text),
  field: ({ held }, key, reading) => read(held.get(key), reading),
  IN: (scope, tree, wanted) => [].concat(evaluate(tree, scope)).some((one) => one !== null && wanted.includes(one)),
  "<": comparison((order) => order < 0),
  ">": comparison((order) => order > 0),
  FILLED: ofValues((value) => !isEmpty(value)),
  AND: ofValues((...values) => values.every(Boolean)),
  OR: ofValues((...values) => values.some(Boolean)),
  NOT: ofValues((value) => !value),
};

/** Null is the empty value. */
export const evaluate = ([name, ...operands], scope) => OPERATIONS[name](scope, ...operands);

/** Puts into `scope` what a shown field holds and offers, and whether its check fails. */
function settle(field, trees, scope) {
  const { key } = field;
  const { held, fixed, offered, failed } = scope;
  if (trees.options) {
    const isOffered = (value) => !own(trees.options, value) || evaluate(trees.options[value], scope);
    const chosen = held.get(key);
    offered.set(key, field.options.filter((option) => isOffered(option.value)));
    if (!isEmpty(chosen)) held.set(key, Array.isArray(chosen) ? chosen.filter(isOffered) : [chosen].find(isOffered));
  }
  if ((trees.value || field.readOnly) && !fixed.includes(key)) {
    const result = trees.value ? evaluate(trees.value, scope) : null;
    held.set(key, result === null ? field.default : FORMULAS.stored(result, field));
  }
  if (trees.check && evaluate(trees.check, scope) === false) failed.add(field);
}

/**
 * Goes through a form as the server will. `facts` are those about the subject, and `fixed` the read-only keys
 * that keep what `values` has. Gives `held`: the shown fields' values by key, in order. A hidden field is empty for what follows.
 * It also gives the `offered` options by key, and the fields whose check has `failed`.
 */
export function workOut({ groups, logic, facts, fixed = [] }, values) {
  const scope = { facts, fixed, held: new Map(), offered: new Map(), failed: new Set() };
  const passes = (tree) => !tree || evaluate(tree, scope);
  for (const group of groups) {
    if (!passes(own(logic.groups, group.key))) continue;
    for (const field of group.fields) {
      const trees = own(logic.fields, field.key) || {};
      if (!passes(trees.showIf)) continue;
      scope.held.set(field.key, own(values, field.key));
      settle(field, trees, scope);
    }
  }
  return scope;
}
