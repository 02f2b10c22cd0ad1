// When a step is needed: one comparison made with pickers, or any formula.

import { button, control, select } from "../../lib/console/components.js";
import { TYPES } from "../../lib/console/forms/field_types.js";
import { ask, problemAt } from "../../lib/console/input_dialog.js";
import { numberFrom } from "../../lib/console/options/text.js";
import { dropSecondTap } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { isTotalScore } from "../draft/formulas.js";
import { allFields, draft, edited } from "../draft/state.js";
import { conditionIn, formulaOf } from "../draft/steps.js";
import { formulaEditor } from "../formulas/editor.js";
import { choicesOf } from "../formulas/vocabulary.js";
import { following, panel } from "../inputs.js";
import { actsAs } from "../preview/trial.js";
import { withItems } from "../questions/value_input.js";
import { nameOf } from "../words.js";
import { conditionInWords, TESTS, yesAndNo } from "./words.js";

const ANSWERED = ["filled", "empty"];

/** The `tests` that suit a field, and the `choices` that it is compared with, unless that is a number. */
function comparing(field) {
  const { formulaType, isList } = TYPES[actsAs(field)];
  const choices = formulaType === "bool" ? yesAndNo() : choicesOf(field);
  if (choices.length) return { tests: [...(isList ? ["has", "lacks"] : ["=", "<>"]), ...ANSWERED], choices };
  return { tests: formulaType === "number" ? [">", ">=", "<", "<=", "=", "<>", ...ANSWERED] : ANSWERED };
}

/** The way that a request takes would give away a score, or what is for staff only. */
const usableFields = () => allFields().filter((field) => TYPES[field.type].takesValue && !field.staffOnly && !isTotalScore(field));

/** The condition in a formula, if the pickers can show it. */
function pickable(formula = "") {
  const condition = conditionIn(formula);
  const field = usableFields().find(({ key }) => key === condition?.key);
  if (!field) return undefined;
  // A dictionary's items are not loaded yet.
  const { tests, choices } = comparing(typeof field.options === "string" ? { ...field, options: [{}] } : field);
  return tests.includes(condition.test) && (choices || typeof condition.value !== "string") ? condition : undefined;
}

/** A promise of a formula, or of nothing. */
async function pickCondition(step) {
  const fields = await Promise.all(usableFields().map(withItems));
  const first = pickable(step.if) ?? { key: (fields.find((field) => comparing(field).tests.includes(">")) ?? fields[0]).key };
  const question = select(fields.map((field) => [field.key, nameOf(field)]), first.key, { onchange: () => drawTests({}) });
  const test = select([], "", { onchange: showValue });
  const option = select([], "");
  const number = el("input.input", { inputmode: "decimal" });
  const controls = {
    question: control(pgettext("condition", "Question"), question),
    test: control(gettext("Comparison"), test),
    option: control(pgettext("condition", "Answer"), option),
    number: control(gettext("Value"), number),
  };
  const chosen = () => comparing(fields.find(({ key }) => key === question.value));

  function drawTests(condition) {
    const { tests, choices = [] } = chosen();
    put(test, tests.map((each) => el("option", { value: each, selected: each === condition.test }, TESTS[each])));
    put(option, choices.map(({ value, label }) => el("option", { selected: value === condition.value }, label)));
    number.value = typeof condition.value === "number" ? condition.value : "";
    showValue();
  }

  function showValue() {
    const [takesNone, { choices }] = [ANSWERED.includes(test.value), chosen()];
    controls.option.hidden = takesNone || !choices;
    controls.number.hidden = takesNone || Boolean(choices);
  }

  function submit() {
    const value = controls.number.hidden ? chosen().choices?.[option.selectedIndex].value : numberFrom(number.value);
    if (!controls.number.hidden && typeof value !== "number") throw problemAt("number", gettext("Enter a number."));
    return formulaOf({ key: question.value, test: test.value, value });
  }

  drawTests(first);
  return ask({ title: gettext("“%(name)s” is needed only when", step), controls, action: gettext("Use this condition"), submit });
}

/** `isFixed`: the next step's assignee is named at this one, so it cannot be skipped. */
export function conditionEditor(step, path, isFixed) {
  const content = el(".stack.tight");
  const small = (label, run, symbol) => button(label, run, { look: "small", symbol });

  function write(formula) {
    if (formula.trim()) step.if = formula;
    else delete step.if;
  }

  function use(formula) {
    write(formula);
    edited();
    draw();
    dropSecondTap();
    content.querySelector("button")?.focus();
  }

  const pick = () => pickCondition(step).then((formula) => formula && use(formula));

  function drawFormula() {
    const outcomes = [gettext("this step is needed"), gettext("this step is skipped"), gettext("this step is needed")];
    const editor = formulaEditor({ path, label: gettext("Formula"), read: () => step.if, write, outcomes });
    put(content, editor, el(".row", {}, usableFields().length > 0 && small(gettext("Use simple conditions instead"), pick), small(gettext("Remove the condition"), () => use(""))));
    return editor;
  }

  function draw() {
    const formula = small(gettext("Use a formula"), () => drawFormula().open(), "function");
    if (!("if" in step)) {
      if (isFixed) return put(content, el("p.hint", {}, gettext("Always: whoever approves here names the next step's assignee.")));
      return put(content, el(".row", {}, el("span.hint", {}, gettext("Always")), usableFields().length > 0 && small(gettext("Add a condition"), pick, "add"), formula));
    }
    if (!pickable(step.if)) return drawFormula();
    const words = el("p");
    const describe = async () => "if" in step && put(words, await conditionInWords(step.if, draft.doc));
    describe();
    return put(content, following(words, describe), el(".row", {}, small(gettext("Change the condition"), pick), small(gettext("Remove the condition"), () => use("")), formula));
  }

  draw();
  return panel(path, gettext("When it is needed"), content);
}
