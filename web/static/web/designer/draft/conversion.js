// What a field keeps when its type is changed.

/** `field` as the type of `blank`. Only within one kind of value does it keep its key and its limits. */
export function converted(field, blank, types) {
  const [from, to] = [types[field.type], types[blank.type]];
  const portable = ["help", "required", "sensitive", "showIf", ...((from.tree || to.tree) && typeof field.options !== "string" ? [] : ["options"])];
  const keeps = (name) => name !== "type" && to.settings.includes(name) && (from.kind === to.kind || portable.includes(name));
  const kept = Object.fromEntries(Object.entries(field).filter(([name]) => keeps(name)));
  if (Array.isArray(kept.options) && !hasSeats(to)) kept.options = kept.options.map((option) => plainOption(option, to));
  if (hasSeats(from) && hasSeats(to) && from.kind !== to.kind) Object.assign(kept, rightAnswerAs(field, to));
  return { ...blank, ...kept, label: field.label === from.label ? to.label : field.label };
}

function plainOption(option, { scoresOptions }) {
  return Object.fromEntries(Object.entries(option).filter(([name]) => ["value", "label", "disabled", "children", scoresOptions && "score"].includes(name)));
}

/** One right option is right in a single and in a multiple choice alike. */
function rightAnswerAs({ correct = [], points }, to) {
  const values = [correct].flat();
  return values.length === 1 && { correct: to.kind === "choice" ? values[0] : values, ...(points !== undefined && { points }) };
}

export const hasSeats = (type) => ["choice", "choices"].includes(type.kind);
