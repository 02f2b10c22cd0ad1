// The editor of `showIf`.

import { button, iconButton, select } from "../../lib/console/components.js";
import { TYPES } from "../../lib/console/forms/field_types.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { conditionsOf, EMPTY, firstCondition, modeOf, setConditions, testOf, withTest } from "../draft/conditions.js";
import { allBlocks, edited } from "../draft/state.js";
import { isGroup } from "../draft/structure.js";
import { conditionFormulaEditor } from "../formulas/settings.js";
import { following, panel } from "../inputs.js";
import { actsAs } from "../preview/trial.js";
import { labelOf, MODES, nameOf, testsFor } from "../words.js";
import { valueBox, withItems } from "./value_input.js";

function earlierFields(block) {
  const blocks = allBlocks();
  return blocks.slice(0, blocks.indexOf(block)).filter((other) => !isGroup(other) && TYPES[other.type].takesValue);
}

const conditionOn = (field) => firstCondition(field, TYPES[actsAs(field)].comparisons);

async function operandEditor(condition, tested) {
  const { key, options } = await withItems(tested);
  const type = actsAs(tested);
  const label = gettext("Value");
  function write(value, element) {
    condition.value = value ?? (condition.op === "in" ? [] : undefined);
    edited(element);
  }
  if (options) return valueBox({ key, label, options, type: condition.op === "in" ? "multiselect" : "select" }, condition.value, write).element;
  const field = { key, label, type: TYPES[type].operand ?? type };
  if (condition.op !== "in") return valueBox(field, condition.value, write).element;

  const boxes = [];
  const list = el(".stack.tight");
  function add(value) {
    boxes.push(valueBox(field, value, (_, element) => write(boxes.map((box) => box.value()).filter((each) => each !== undefined), element)));
    list.append(boxes.at(-1).element);
  }
  for (const value of condition.value.length ? condition.value : [undefined]) add(value);
  return [list, button(gettext("Add a value"), () => add(), { look: "quiet small", symbol: "add" })];
}

/** `owner` is `block`, or one of its options with that option's `path`. */
export function conditionsEditor(block, owner = block, path = "showIf") {
  const content = el(".stack.tight");

  /** Draws them again, with the focus on the control that has `name`. */
  function change(conditions, name, nextMode = modeOf(owner)) {
    setConditions(owner, nextMode, conditions);
    edited();
    draw();
    content.querySelector(`[name="${name}"]`)?.focus();
  }

  function row(condition, index, conditions) {
    const fields = earlierFields(block);
    const tested = fields.find((field) => field.key === condition.field);
    const replace = (next, name) => change(conditions.with(index, next), name);
    const choices = fields.map((field) => [field.key, field.label]);
    if (!tested) choices.unshift([condition.field, gettext("(Choose an earlier question)")]);
    const type = tested ? TYPES[actsAs(tested)] : { comparisons: [condition.op] };
    const words = testsFor(type);
    const operand = el(".operand.fc-form");
    if (tested && condition.op !== "filled") operandEditor(condition, tested).then((editor) => put(operand, editor));
    return el(
      ".condition",
      {},
      select(choices, condition.field, {
        name: `field${index}`,
        "aria-label": gettext("Depends on"),
        onchange: ({ target }) => replace(conditionOn(fields.find((field) => field.key === target.value)), target.name),
      }),
      select([...type.comparisons, EMPTY].map((each) => [each, words[each]]), testOf(condition), {
        name: `test${index}`,
        "aria-label": gettext("Comparison"),
        onchange: ({ target }) => replace(withTest(condition, target.value), target.name),
      }),
      operand,
      iconButton("close", gettext("Remove the condition"), () => change(conditions.toSpliced(index, 1), "add")),
    );
  }

  function drawFormula() {
    const editor = conditionFormulaEditor(block, owner, path);
    put(content, editor, el("div", {}, button(gettext("Use simple conditions instead"), () => change([], "add"), { look: "small quiet" })));
    return editor;
  }

  function draw() {
    if (owner.showIf?.formula !== undefined) return void drawFormula();
    const conditions = conditionsOf(owner);
    const last = earlierFields(block).at(-1);
    const onchange = ({ target }) => change(conditions, "mode", target.value);
    const add = () => change([...conditions, conditionOn(last)], `field${conditions.length}`);
    put(
      content,
      conditions.length > 1 && select(Object.entries(MODES), modeOf(owner), { name: "mode", "aria-label": gettext("How the conditions combine"), onchange }),
      conditions.map(row),
      el(
        ".row",
        {},
        last && button(gettext("Add a condition"), add, { look: "small", symbol: "add", name: "add" }),
        !conditions.length && button(gettext("Use a formula"), () => drawFormula().open(), { look: "small", symbol: "function" }),
        !conditions.length && el("span.hint", {}, last ? gettext("It is always shown.") : gettext("It is always shown: a condition needs an earlier question.")),
      ),
    );
  }

  draw();
  return panel(path, labelOf("showIf"), content);
}

/** Only the options that have a condition are listed, and those that the author has just picked. */
export function optionConditionsEditor(field) {
  const [list, adder] = [el(".stack"), el("div")];
  const box = el(".stack.tight", {}, list, adder);
  const editors = new Map();

  function editorOf(option) {
    const path = `options[${field.options.indexOf(option)}].showIf`;
    if (editors.get(option)?.dataset.path !== path) editors.set(option, conditionsEditor(field, option, path));
    put(editors.get(option).querySelector("legend"), gettext("Show “%(name)s” only when", { name: nameOf(option) }));
    return editors.get(option);
  }

  function add({ target }) {
    const editor = editorOf(field.options[target.value]);
    draw();
    editor.querySelector("button").focus();
  }

  function draw() {
    const options = Array.isArray(field.options) ? field.options : [];
    const isListed = (option) => "showIf" in option || editors.has(option);
    const wanted = options.filter(isListed).map(editorOf);
    if (wanted.length !== list.children.length || wanted.some((editor, index) => editor !== list.children[index])) put(list, wanted);
    const others = options.flatMap((option, index) => (isListed(option) ? [] : [[index, nameOf(option)]]));
    const invitation = gettext("Add a condition to an option…");
    put(adder, others.length > 0 && select([["", invitation], ...others], "", { class: "source", "aria-label": invitation, onchange: add }));
    list.hidden = !wanted.length;
    box.hidden = !options.length;
  }

  draw();
  return following(box, draw);
}
