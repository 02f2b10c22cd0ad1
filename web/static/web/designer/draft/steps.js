// The list in `settings.steps`, and the conditions that pickers can make and show again.

import { piecesOf, quoted } from "./formulas.js";

export const MOST_STEPS = 10;
export const MOST_PEOPLE = 20;

export const stepsOf = (doc) => doc.settings.steps ?? [];
export const isAboutSteps = ({ field }) => field.startsWith("settings.steps");
/** "classTeacher", "gradeHead", "people" or "assignee". */
export const kindOf = ({ by }) => (typeof by === "string" ? by : "people");
export const byOf = (kind) => (kind === "people" ? { people: [] } : kind);

/** The steps whose assignee nobody would name: the step before them is missing, or may be skipped. */
export const orphans = (steps) => steps.filter((step, index) => step.by === "assignee" && (index === 0 || "if" in steps[index - 1]));

/** The usual order is class teacher, grade head, then someone by name. Only pupils have the first two. */
export function nextKind(steps, isAboutPupils) {
  if (!isAboutPupils || steps.some(({ by }) => by !== "classTeacher")) return "people";
  return steps.length ? "gradeHead" : "classTeacher";
}

const CALLS = { has: "HAS(@, #)", lacks: "NOT(HAS(@, #))", filled: "FILLED(@)", empty: "NOT(FILLED(@))" };
/** By test, its formula: @ stands for the question, and # for the value. */
const SHAPES = { ...Object.fromEntries([">", ">=", "<", "<=", "=", "<>"].map((sign) => [sign, `@ ${sign} #`])), ...CALLS };

const written = (value) => (typeof value === "string" ? quoted(value) : String(value).toUpperCase());

/** `value` is a number, a text, true or false; "filled" and "empty" take none. */
export const formulaOf = ({ key, test, value }) => SHAPES[test].replace(/[@#]/g, (blank) => (blank === "@" ? `{${key}}` : written(value)));

/** The opposite of `formulaOf`, whatever the spaces. Nothing for any other formula. */
export function conditionIn(formula) {
  const [keys, values] = [[], []];
  function blanked({ text, reference, literal }) {
    if (reference !== undefined) return keys.push(reference) && "@";
    if (literal !== undefined) return values.push(literal) && "#";
    return text.replace(/-?\d+(\.\d+)?|TRUE|FALSE/g, (word) => values.push({ TRUE: true, FALSE: false }[word] ?? Number(word)) && "#");
  }
  const shape = piecesOf(formula).map(blanked).join("").replace(/\s/g, "");
  const test = Object.keys(SHAPES).find((each) => SHAPES[each].replaceAll(" ", "") === shape);
  const isWhole = test && keys.length === 1 && values.length === Number(shape.includes("#"));
  return isWhole ? { key: keys[0], test, value: values[0] } : undefined;
}
