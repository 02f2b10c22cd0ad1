// A question's right answer and points, its options' scores, and the way to a total.

import { button, checkbox, select } from "../../lib/console/components.js";
import { newField, TYPES } from "../../lib/console/forms/field_types.js";
import { linesOf } from "../../lib/console/options/text.js";
import { dropSecondTap } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { isTotalScore } from "../draft/formulas.js";
import { setCorrect } from "../draft/option_settings.js";
import { allFields, draft, edited, selectBlock } from "../draft/state.js";
import { moveTo } from "../draft/structure.js";
import { TOTAL_SCORE } from "../formulas/recipes.js";
import { following, inputsFor, panel } from "../inputs.js";
import { labelOf, nameOf } from "../words.js";
import { withItems } from "./value_input.js";

const ownOptions = ({ options }) => (Array.isArray(options) ? options : []);
const hasScores = (field) => ownOptions(field).some((option) => "score" in option);
export const isScored = (field) => "correct" in field || hasScores(field);

/** `element`, drawn again whenever `signOf()` gives something new. */
function drawnBy(signOf, element, draw) {
  let drawn;
  function follow() {
    const sign = JSON.stringify(signOf());
    if (sign !== drawn) draw();
    drawn = sign;
  }
  follow();
  return following(element, follow);
}

const optionSigns = (field) => (typeof field.options === "string" ? field.options : field.options.map(({ value, label }) => [value, label]));

function rightOptions(field) {
  const content = el(".right-options");
  function write(correct) {
    setCorrect(field, correct);
    edited();
  }
  async function draw() {
    const { options } = await withItems(field);
    if (TYPES[field.type].kind === "choice") {
      const choices = [["", gettext("None")], ...options.map((option) => [option.value, nameOf(option)])];
      return put(content, select(choices, field.correct ?? "", { "aria-label": labelOf("correct"), onchange: ({ target }) => write(target.value || undefined) }));
    }
    const onchange = () => write(options.filter((_, index) => boxes[index].control.checked).map(({ value }) => value));
    const boxes = options.map((option) => checkbox(nameOf(option), { checked: [field.correct].flat().includes(option.value), onchange }));
    return put(content, el(".row.spaced", {}, boxes), el("p.hint", {}, gettext("It scores only if exactly these are chosen.")));
  }
  const box = panel("correct", labelOf("correct"), content);
  box.classList.remove("whole");
  return drawnBy(() => optionSigns(field), box, draw);
}

function rightTexts(field) {
  function read(text) {
    const lines = linesOf(text).map((line) => line.trim());
    return lines.length > 1 ? lines : lines[0];
  }
  const hint = gettext("One accepted answer per line. Case, width and spaces at the ends do not count.");
  return inputsFor(field).text("correct", labelOf("correct"), { rows: 2, hint, read, show: (texts) => [texts].flat().join("\n"), store: (texts) => setCorrect(field, texts) });
}

function points(field) {
  const box = el("div");
  const draw = () => put(box, inputsFor(field).number("points", labelOf("points"), { placeholder: "1", disabled: !("correct" in field) }));
  return drawnBy(() => "correct" in field, box, draw);
}

function optionScores(field) {
  const list = el(".option-scores");
  const toggle = checkbox(gettext("Give each option its own score"), { checked: hasScores(field), onchange });
  const box = el(".stack.tight.whole", {}, toggle, list);
  let drawn = [];
  function onchange() {
    if (!toggle.control.checked) for (const option of ownOptions(field)) delete option.score;
    edited();
    draw();
  }
  function draw() {
    box.hidden = !Array.isArray(field.options);
    drawn = [...ownOptions(field)];
    put(list, toggle.control.checked && drawn.map((option, index) => inputsFor(option, `options[${index}].`).number("score", nameOf(option), { placeholder: "0" })));
  }
  // Pasting makes new options that may read the same.
  let generation = 0;
  const signOf = () => [optionSigns(field), ownOptions(field).every((option, index) => option === drawn[index]) ? generation : ++generation];
  return drawnBy(signOf, box, draw);
}

function total(field) {
  const box = el(".whole", { onclick: dropSecondTap });
  const end = () => ({ list: draft.doc.groups.at(-1).fields, index: draft.doc.groups.at(-1).fields.length });
  function state() {
    const fields = allFields();
    const place = fields.findLastIndex(isTotalScore);
    if (!isScored(field)) return "unscored";
    if (place < fields.indexOf(field)) return place < 0 ? "missing" : "early";
    return "correct" in field && !fields[place].staffOnly && !draft.doc.settings.oncePer ? "repeatable" : "counted";
  }
  // The question stays selected, so that the next one is added before the total.
  function add() {
    end().list.push({ ...newField("computed"), label: gettext("Total score"), formula: TOTAL_SCORE });
    selectBlock(field);
    edited();
    toast(gettext("The total score is now the last question. People see theirs after sending."));
  }
  const notice = (text, action, run) => el(".notice.info", {}, el("p", {}, text), button(action, run, { look: "small" }));
  const notices = {
    missing: () => notice(gettext("Nothing adds up the scores yet."), gettext("Add the total score"), add),
    repeatable: () => notice(gettext("People see their score, and can answer again until all is right."), gettext("Allow one answer each"), () => inputsFor(draft.doc.settings).write("oncePer", "subject")),
    early: () => notice(gettext("The total score comes before this question, so it leaves it out."), gettext("Move the total to the end"), () => moveTo(allFields().findLast(isTotalScore), end())),
  };
  return drawnBy(state, box, () => (put(box, notices[state()]?.()).hidden = !box.firstChild));
}

export function quizEditor(field) {
  const { settings, scoresOptions } = TYPES[field.type];
  const hasCorrect = settings.includes("correct");
  if (!hasCorrect && !scoresOptions) return null;
  return el(
    "details.more.quiz",
    { open: allFields().some(isScored) },
    el("summary", {}, gettext("Quiz and scores")),
    el(".settings-grid", {}, hasCorrect && ["options" in field ? rightOptions(field) : rightTexts(field), points(field)], scoresOptions && optionScores(field), total(field)),
  );
}
