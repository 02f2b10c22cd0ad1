// The questions in their groups. Only the selected one has an editor, which keeps a long form quick.

import { badge, button, icon } from "../../lib/console/components.js";
import { draggable, dropTarget, grip } from "../../lib/console/drag_and_drop.js";
import { TYPES } from "../../lib/console/forms/field_types.js";
import { el, put, set } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { withoutFields } from "../draft/diff.js";
import { allBlocks, draft, groupOf, on, selectBlock } from "../draft/state.js";
import { addGroup, isGroup, moveTo, step } from "../draft/structure.js";
import { putAround, showing } from "../in_use.js";
import { inputsFor } from "../inputs.js";
import { withToolbar } from "../markdown/toolbar.js";
import { problemsOf, showProblems } from "../problems.js";
import { labelOf, nameOf } from "../words.js";
import { conditionsEditor } from "./condition_editor.js";
import { fieldEditor, groupEditor } from "./editors.js";
import { isScored } from "./quiz.js";

const heading = showing(({ name, description, format }) => [name, description, format], el(".card.stack", { "data-form-parts": true }));
const groups = el(".stack", { tabindex: -1 });
const announcer = el("p.fc-unseen", { role: "status" });
const cards = new Map();

export const canvas = el(
  ".stack",
  {},
  heading,
  groups,
  el("div", {}, button(gettext("Add a group"), () => (addGroup(), focusEditor()), { symbol: "library_add" })),
  announcer,
);

const sampleOf = ({ options, columns = options }) => Array.isArray(columns) && columns.slice(0, 8).map(({ label }) => label).join(" · ");

function summaryOf(block) {
  const type = TYPES[block.type];
  return [
    icon(type?.icon ?? "folder_open"),
    el("span.block-name.truncated", {}, nameOf(block)),
    block.required && badge(gettext("Required"), "info"),
    block.showIf && badge(gettext("Conditional"), "warn"),
    isScored(block) && badge(gettext("Scored"), "good"),
    block.readOnly && badge(labelOf("readOnly")),
    block.staffOnly && badge(labelOf("staffOnly")),
    block.sensitive && badge(gettext("Sensitive")),
    el("span.block-sample.hint.truncated", {}, sampleOf(block)),
    el("span.hint.push", {}, type?.label ?? gettext("Group")),
  ];
}

/** What a block's card is drawn from. A field's group counts, as the card lies within the group's section. */
function partFor(block) {
  const twinsIn = (group) => (isGroup(block) ? [group] : group.fields).filter(({ key }) => key === block.key);
  return (doc) => doc.groups.flatMap((group) => twinsIn(group).map((twin) => [group, twin].map(withoutFields)));
}

function cardOf(block) {
  if (cards.has(block)) return cards.get(block);
  function keyed(direction) {
    step(block, direction);
    const siblings = allBlocks().filter((other) => isGroup(other) === isGroup(block));
    put(announcer, gettext("%(name)s is now number %(number)s.", { name: nameOf(block), number: siblings.indexOf(block) + 1 }));
  }
  const handle = showing(partFor(block), grip("", keyed));
  const summary = el("span.block-summary", { role: "button", tabindex: 0, onclick: () => selectBlock(draft.selected === block ? null : block) });
  summary.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), summary.click()));
  const head = draggable(el(".block-head", {}, handle, summary), isGroup(block) ? "group" : "field", (place) => moveTo(block, place));
  const card = { head, handle, summary, problem: el("p.problem"), editor: null };
  card.element = el(isGroup(block) ? ".block.group-block" : ".block", {}, head, card.problem);
  if (!isGroup(block)) dropTarget(card.element, "field", (after) => placeBy(groupOf(block).fields, block, after));
  cards.set(block, card);
  return card;
}

const placeBy = (list, block, after) => ({ list, index: list.indexOf(block) + Number(after) });

function label(block) {
  const { handle, summary } = cards.get(block);
  set(handle, "aria-label", gettext("Move “%(name)s”", { name: nameOf(block) }));
  put(summary, summaryOf(block));
}

function section(group) {
  const card = cardOf(group);
  if (!card.section) {
    card.members = el(".members");
    card.section = el("section.group", {}, card.element, card.members);
    dropTarget(card.section, "field", (after) => ({ list: group.fields, index: after ? group.fields.length : 0 }));
    dropTarget(card.section, "group", (after) => placeBy(draft.doc.groups, group, after));
  }
  const invitation = el("p.invitation", {}, gettext("Click a question type to add it, or drag it here."));
  putAround(card.members, group.fields.length ? group.fields.map((field) => cardOf(field).element) : [invitation]);
  return card.section;
}

const editorOf = (block) => showing(partFor(block), isGroup(block) ? groupEditor(block) : fieldEditor(block));

let drawnOrder = [];

/** After a `merge`, the open editor stays unless its own block has changed, and nothing scrolls. */
function arrange({ merge = false } = {}) {
  const focused = document.activeElement;
  const hadFocus = groups.contains(focused);
  const order = allBlocks();
  const moved = order.length !== drawnOrder.length || order.some((block, index) => block !== drawnOrder[index]);
  if (moved) {
    const present = new Set(order);
    for (const block of cards.keys()) if (!present.has(block)) cards.delete(block);
    putAround(groups, draft.doc.groups.map(section));
    drawnOrder = order;
  }
  for (const block of order) {
    const card = cards.get(block);
    const selected = block === draft.selected;
    set(card.summary, "aria-expanded", selected);
    card.element.classList.toggle("selected", selected);
    if (selected === Boolean(card.editor) && !(selected && moved && !merge)) continue;
    // After a move it is built again: which questions come earlier has changed.
    card.editor?.remove();
    card.editor = selected ? card.element.appendChild(editorOf(block)) : null;
  }
  if (moved) order.forEach(label);
  drawProblems();
  if (hadFocus) (focused.isConnected ? focused : (twinOf(focused) ?? groups)).focus({ preventScroll: true });
  if (merge) return;
  if (hadFocus && focused.isConnected) focused.scrollIntoView({ block: "nearest" });
  if (cards.get(draft.selected)?.editor.contains(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest" });
}

/** The control that has taken the place of one in an editor that was built again. */
function twinOf(gone) {
  const editor = cards.get(draft.selected)?.editor;
  const path = gone.closest("[data-path]")?.dataset.path;
  // Only one of its own kind: a letter that was meant for a text box would choose in a list.
  return editor?.querySelector(path ? `[data-path="${path}"] ${gone.tagName}` : `button[title="${CSS.escape(gone.title)}"]`);
}

function drawProblems() {
  for (const [block, { element, editor, problem }] of cards) {
    const problems = problemsOf(block);
    const elsewhere = editor ? showProblems(editor, problems) : problems;
    element.classList.toggle("faulty", problems.length > 0);
    if (elsewhere.length || problem.firstChild) put(problem, elsewhere.slice(0, 3).map(({ msg }) => msg).join(" ") || null);
  }
}

/** Goes to the selected block's first fault, or else to its first input. */
export function focusEditor() {
  const { element, editor } = cards.get(draft.selected);
  const input = editor.querySelector("[aria-invalid]") ?? editor.querySelector("input");
  element.scrollIntoView({ block: "nearest" });
  input.focus({ preventScroll: true });
  input.select?.();
}

function drawHeading() {
  const inputs = inputsFor(draft.doc);
  const description = inputs.text("description", labelOf("description"), { keep: true, rows: 2 });
  put(heading, inputs.text("name", labelOf("name"), { keep: true, class: "form-name" }), withToolbar(draft.doc, description));
}

on("replace", () => {
  drawHeading();
  arrange();
  cards.get(draft.selected)?.element.scrollIntoView({ block: "nearest" });
});
on("merge", ({ detail: parts }) => {
  if (["name", "description", "format"].some((part) => parts.includes(part))) drawHeading();
  arrange({ merge: true });
  // They offer the earlier questions, which may have changed.
  const conditions = cards.get(draft.selected)?.editor.querySelector('[data-path="showIf"]');
  if (conditions && !conditions.matches(":has(:invalid)") && !conditions.contains(document.activeElement)) conditions.replaceWith(conditionsEditor(draft.selected));
});
on("arrange", () => arrange());
on("problems", drawProblems);
on("conditionsDropped", () => toast(gettext("The conditions, checks and prefilled values that depended on it were removed too. Undo brings them back.")));
on("edit", () => cards.has(draft.selected) && label(draft.selected));
