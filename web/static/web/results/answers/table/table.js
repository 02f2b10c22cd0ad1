import { el } from "../../../lib/dom.js";
import { gettext, ngettext } from "../../../lib/i18n.js";
import { STATE } from "../../requests.js";
import { linkTo } from "../../url_state.js";

// On a phone each row is a card, on which a cell's class says where it goes.
const WHO = ["$school", "$subject", "$subjectClass", "$target"];
const STATES = ["$status", STATE];
const VALUES_ON_A_CARD = 4;

function placeOnCard(key) {
  if (WHO.includes(key)) return "who";
  if (STATES.includes(key)) return "standing";
  return key.startsWith("$") ? "about" : "value";
}

/** A phone shows only the serial at the end, so that the name fits beside it. */
function shortenable(answerNo) {
  const serialAt = answerNo.lastIndexOf("-") + 1;
  return [el("span.number-stem", {}, answerNo.slice(0, serialAt)), answerNo.slice(serialAt)];
}

export const focusAnswer = (answerId) => document.querySelector(`[data-answer="${CSS.escape(answerId)}"]`)?.focus();

/** `columns` is what `columnsOf` gives. `onSelect` gets the ticked items. Each row leads to its answer, unless `inBin`. */
export function answerTable(items, columns, { inBin, onSelect }) {
  const shown = columns.shown();
  const tickBox = (label, onclick) => el("input", { type: "checkbox", "aria-label": label, onclick });
  const tickCell = (box, words) => el("td.tick", {}, box && el("label", {}, box, words));
  // Only its sender can bring a withdrawn answer back, by sending it again.
  const tickable = items.filter((item) => !item.withdrawn);
  const boxes = tickable.map((item, index) => tickBox(gettext("Select %(number)s", { number: item.answerNo }), (event) => tick(index, event)));
  const everyBox = tickBox(gettext("Select this page"), () => tickAll(boxes, everyBox.checked));
  let lastTicked = 0;

  function tick(index, { shiftKey }) {
    const from = shiftKey ? lastTicked : index;
    tickAll(boxes.slice(Math.min(from, index), Math.max(from, index) + 1), boxes[index].checked);
    lastTicked = index;
  }

  function tickAll(some, checked) {
    for (const box of some) box.checked = checked;
    const chosen = tickable.filter((item, index) => boxes[index].checked);
    everyBox.checked = chosen.length === tickable.length;
    everyBox.indeterminate = chosen.length > 0 && !everyBox.checked;
    onSelect(chosen);
  }

  function cell(content, { key, label }) {
    const line = el(".cell.fc-form", {}, content ?? el("span.blank", { "aria-hidden": true }, "–"));
    if (content) line.title = line.textContent.slice(0, 300);
    return el("td", { class: content === null || content === undefined ? "not-on-card" : placeOnCard(key), "data-label": label }, line);
  }

  function row(item) {
    const box = boxes[tickable.indexOf(item)];
    const digits = shortenable(item.answerNo);
    const number = inBin ? digits : linkTo({ answer: item.answerId }, { class: "link", "data-answer": item.answerId }, digits);
    const onclick = ({ target }) => !target.closest("a, label") && getSelection().isCollapsed && (inBin ? box : number)?.click();
    const cells = shown.map((column) => cell(column.cell(item), column));
    // A mask says little, so it is the first to give up its place.
    const values = (isMasked) => cells.filter(({ className }, index) => className === "value" && item.masked.includes(shown[index].key) === isMasked);
    const rest = [...values(false), ...values(true)].slice(VALUES_ON_A_CARD);
    for (const one of rest) one.className = "not-on-card";
    const more = rest.length > 0 && ngettext("%(count)s more value", "%(count)s more values", rest.length);
    return el("tr", { onclick, "data-more": more }, tickCell(box), el("th", { scope: "row" }, number), cells);
  }

  const heading = ({ label }) => el("th", { scope: "col" }, el(".cell", { title: label }, label));
  const head = el("tr", {}, tickCell(boxes.length > 0 && everyBox, el("span.on-phone", { "aria-hidden": true }, gettext("Select this page"))), [{ label: columns.numberHeading }, ...shown].map(heading));
  return el(".scroller.answers", {}, el("table.data-table", {}, el("thead", {}, head), el("tbody", {}, items.map(row))));
}
