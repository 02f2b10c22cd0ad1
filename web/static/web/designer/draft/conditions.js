// Reading and changing the `showIf` of a field, group or option, where it is a list of conditions and not a formula.

/** The editor's test for "filled" with the value false. Its other tests are the operators themselves. */
export const EMPTY = "empty";

export const conditionsOf = (block) => block.showIf?.all ?? block.showIf?.any ?? [];
/** The block and its options, as far as they have a `showIf` of either kind. */
export const ownersOfConditions = (block) => [block, ...(Array.isArray(block.options) ? block.options : [])].filter(({ showIf }) => showIf);
export const allConditionsIn = (blocks) => blocks.flatMap(ownersOfConditions).flatMap(conditionsOf);
export const modeOf = (block) => (block.showIf?.any ? "any" : "all");
export const testOf = ({ op, value }) => (op === "filled" && value === false ? EMPTY : op);

export function setConditions(block, mode, conditions) {
  if (conditions.length) block.showIf = { [mode]: conditions };
  else delete block.showIf;
}

/** A condition that is valid from the start, so that the draft saves while the author works on it. */
export function firstCondition(field, comparisons) {
  const value = Array.isArray(field.options) ? field.options[0]?.value : undefined;
  const compares = comparisons.includes("eq") && value !== undefined;
  return compares ? { field: field.key, op: "eq", value } : { field: field.key, op: "filled" };
}

/** The condition with another test, and as much of its value as that test takes. */
export function withTest({ field, op, value }, test) {
  if (test === EMPTY) return { field, op: "filled", value: false };
  if (test === "filled") return { field, op: test };
  const values = op === "filled" ? [] : [value ?? []].flat();
  return { field, op: test, value: test === "in" ? values : values[0] };
}
