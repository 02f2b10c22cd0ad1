// The dialogs that insert a question, an option, a fact about the pupil or a function.

import { icon } from "../../lib/console/components.js";
import { TYPES } from "../../lib/console/forms/field_types.js";
import { openDialog } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { matching } from "../../lib/search.js";
import { quoted } from "../draft/formulas.js";
import { choicesOf } from "./vocabulary.js";

const MOST_LISTED = 60;
const SEARCHED_FROM = 20;

/** `sections` are [title, items], and an item is { label, hint, symbol, result }. A promise of the chosen one's result. */
function pick(title, sections) {
  const list = el(".stack.tight.picks");
  const search = el("input.input", { type: "search", placeholder: gettext("Search"), "aria-label": gettext("Search"), oninput: draw });
  const entry = ({ label, hint, symbol, result }) =>
    el("button", { type: "button", onclick: () => dialog.close(result) }, symbol && icon(symbol), el("span", {}, label, hint && el("span.hint", {}, hint)));
  function section([heading, items]) {
    const found = search.value ? matching(items, search.value) : items;
    const more = found.length > MOST_LISTED && el("p.hint", {}, gettext("There are more. Search to find them."));
    return found.length > 0 && el("section", {}, heading && el("h3.hint", {}, heading), found.slice(0, MOST_LISTED).map(entry), more);
  }
  function draw() {
    put(list, sections.map(section));
  }
  draw();
  const isLong = sections.flatMap(([, items]) => items).length >= SEARCHED_FROM;
  const dialog = openDialog({ title, body: el(".stack.tight", {}, isLong && search, list) });
  return dialog.closed;
}

/** A promise of a stored formula. An option comes as the whole test of whether it is chosen. */
export function pickOperand(entries) {
  const named = ({ path, name, field }) => ({ label: name, symbol: TYPES[field?.type]?.icon ?? "person", result: `{${path}}` });
  function tests({ path, name, field, table }) {
    const isOne = !table && TYPES[field.type].kind === "choice";
    return choicesOf(field).map(({ value, label }) => ({
      label: gettext("%(question)s: “%(option)s” is chosen", { question: name, option: label }),
      symbol: "check",
      result: isOne ? `{${path}} = ${quoted(value)}` : `HAS({${path}}, ${quoted(value)})`,
    }));
  }
  const questions = entries.filter(({ field }) => field);
  return pick(gettext("Insert a question"), [
    [gettext("Earlier questions"), questions.map(named)],
    [gettext("What the school knows"), entries.filter(({ field }) => !field).map(named)],
    [gettext("Options"), questions.flatMap(tests)],
  ]);
}

const functions = () => [
  [gettext("SUM(number, number, …)"), gettext("Adds up numbers, or a table's column. Skips what is not answered.")],
  [gettext("AVERAGE(number, number, …)"), gettext("The mean of those that are answered.")],
  [gettext("MIN(number, number, …)"), gettext("The lowest number, or the earliest date.")],
  [gettext("MAX(number, number, …)"), gettext("The highest number, or the latest date.")],
  [gettext("COUNT(question, …)"), gettext("How many answers, chosen options or table rows there are.")],
  [gettext("ROUND(number, decimal places)"), gettext("Rounds a number; a half goes up.")],
  [gettext("IF(condition, if so, if not)"), gettext("One of two results, by a condition.")],
  [gettext("AND(condition, condition, …)"), gettext("Whether all of the conditions hold.")],
  [gettext("OR(condition, condition, …)"), gettext("Whether any of the conditions holds.")],
  [gettext("NOT(condition)"), gettext("Whether a condition does not hold.")],
  [gettext("FILLED(question)"), gettext("Whether a question is answered.")],
  [gettext("HAS(multiple choice, option)"), gettext("Whether an option is among those chosen.")],
  [gettext("DAYS(end, start)"), gettext("The days from one date to another; 0 for the same day.")],
  [gettext("HOURS(end, start)"), gettext("The hours from one time to another.")],
  ["TODAY()", gettext("The day on which the answer is sent.")],
  ["SCORE()", gettext("The score of all earlier questions, or of those that you put in the brackets.")],
];

/** A promise of { name, example, explanation, takesNothing }. */
export function pickFunction() {
  const item = ([example, explanation]) => ({ label: example, hint: explanation, result: { name: example.match(/^\w+/)[0], example, explanation, takesNothing: example.endsWith("()") } });
  return pick(gettext("Insert a function"), [["", functions().map(item)]]);
}
