// `showIf`, as the server evaluates it. One table of cases tests both.

import { RENDERERS } from "./renderers.js";
import { isEmpty, own } from "./values.js";

/** `answers` holds the one value of a field, all that are ticked in it, or none. */
const OPERATORS = {
  eq: (answers, [wanted]) => answers.includes(wanted),
  ne: (answers, [wanted]) => !answers.includes(wanted),
  in: (answers, wanted) => wanted.some((one) => answers.includes(one)),
  gt: (answers, [bound]) => answers.some((answer) => typeof answer === typeof bound && answer > bound),
  lt: (answers, [bound]) => answers.some((answer) => typeof answer === typeof bound && answer < bound),
  filled: (answers, [wanted]) => answers.length > 0 === (wanted !== false),
};

/** The keys of the fields that are shown, in order. A hidden field is empty for later conditions. */
export function shownKeys(groups, values) {
  const shown = new Map();

  function holds({ field, op, value }) {
    const { comparable = (same) => same } = shown.get(field) || {};
    const listed = (given) => (isEmpty(given) ? [] : [].concat(given).map(comparable));
    return OPERATORS[op](shown.has(field) ? listed(own(values, field)) : [], listed(value));
  }

  const passes = ({ showIf }) => !showIf || (showIf.all ? showIf.all.every(holds) : showIf.any.some(holds));
  for (const group of groups) {
    if (!passes(group)) continue;
    for (const field of group.fields) if (passes(field)) shown.set(field.key, RENDERERS[field.type]);
  }
  return new Set(shown.keys());
}
