// Draws results, read-only fields, checks, conditional options and right answers. A filling page loads it only for a form with any.

import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { renderValue } from "../answer.js";
import { register } from "../renderers.js";
import { fieldsOf, isEmpty, isTyped, own } from "../values.js";
import { FORMULAS } from "./evaluation.js";

/** A message moves what is below it, so it waits until the tap that left the field has ended. */
const TAP_MS = 250;
const TYPING_PAUSE_MS = 300;
/** One pick answers these, and on a phone may move no focus. */
const PICKED = "select, [type=radio], [type^=date], [type=time]";

const computed = {
  show(field, value) {
    if (typeof value !== "boolean") return field.unit ? `${value} ${field.unit}` : String(value);
    return value ? gettext("Yes") : gettext("No");
  },
};

function emptyText(field, worked) {
  if (field.afterSending && !worked) return gettext("Shown after you send this.");
  return field.readOnly ? gettext("Nothing on record") : gettext("Worked out from your answers");
}

/** Draws a computed or read-only field, whatever its type. */
const result = {
  hint: ({ staffOnly, readOnly }) => (staffOnly ? gettext("Only staff see this.") : readOnly && gettext("This cannot be changed here.")),
  control({ field, value, attributes, context }) {
    const content = value === undefined ? el("span.fc-muted", {}, emptyText(field, context.worked)) : renderValue(field, value, context);
    return { element: el("output.fc-result", attributes, content) };
  },
};

/** Gives a function that brings a form's boxes in line with what `workOut` found. */
function follow(boxes, context) {
  const showChecks = checksOf(boxes, context);
  const showServersResults = context.worked && serversResults(boxes, context.worked);
  return (scope, isByPerson) => {
    for (const [key, value] of scope.held) {
      const box = boxes.get(key);
      if (box.field.afterSending) {
        if (!context.worked) showResult(box, undefined); // An answer that is edited comes with its old score.
      } else if (!isTyped(box.field)) showResult(box, value);
      else if (scope.offered.has(key)) offer(box, scope.offered.get(key), value, isByPerson);
    }
    showChecks(scope);
    if (showServersResults) showServersResults(scope.held);
  };
}

const differ = (one, other) => !(isEmpty(one) && isEmpty(other)) && JSON.stringify(one) !== JSON.stringify(other);

function showResult(box, value) {
  if (differ(value, box.value())) box.redraw(value);
}

/** The options that each box shows, if not all of its field's. */
const drawnOptions = new WeakMap();

function offer(box, options, value, isByPerson) {
  const drawn = drawnOptions.get(box) || box.field.options;
  if (drawn.length === options.length && drawn.every((option, index) => option === options[index])) return;
  const isChoiceLost = differ(value, box.value());
  drawnOptions.set(box, options);
  box.redraw(value, options);
  if (isChoiceLost && isByPerson) box.showError(gettext("What you had chosen here is no longer offered."));
}

const objection = ({ check }) => check.message || gettext("This answer is not allowed.");

/**
 * A check speaks when a field is left: at a field that the person has been in, and at a filled one whose
 * check has passed before. So a total that starts too low waits for the page to be turned or sent.
 */
function checksOf(boxes, context) {
  const visited = new Set();
  const hasPassed = new Set();
  let failed = new Set();
  const isDue = (box) => visited.has(box.field) || (hasPassed.has(box.field) && box.value() !== undefined);

  function left({ target, relatedTarget }) {
    const from = Array.from(boxes.values()).find((box) => box.element.contains(target));
    if (!from || from.element.contains(relatedTarget)) return;
    setTimeout(() => {
      visited.add(from.field);
      for (const box of boxes.values()) if (failed.has(box.field) && isDue(box) && !box.said()) box.showError(objection(box.field));
    }, TAP_MS);
  }

  context.element.addEventListener("focusout", left);
  context.element.addEventListener("change", (event) => event.target.matches(PICKED) && left(event));
  return (scope) => {
    ({ failed } = scope);
    for (const { field, said, showError } of boxes.values()) {
      if (!field.check || failed.has(field)) continue;
      if (scope.held.has(field.key)) hasPassed.add(field);
      else hasPassed.delete(field); // A hidden field's check has not run.
      if (said() === objection(field)) showError("");
    }
  };
}

/** Asks `worked` once the typing pauses. A result that cannot be had is shown as none. */
function serversResults(boxes, worked) {
  const theirs = () => Array.from(boxes.values()).filter((box) => box.field.afterSending);
  let timer;
  async function ask(held) {
    const asked = timer;
    const values = {};
    for (const [key, value] of held) if (!isEmpty(value) && isTyped(boxes.get(key).field)) values[key] = value;
    const results = await worked(values).catch((error) => {
      if (!error.reason) throw error;
    });
    if (asked === timer) for (const box of theirs()) showResult(box, own(results, box.field.key));
  }
  return (held) => {
    clearTimeout(timer);
    if (theirs().length) timer = setTimeout(ask, timer ? TYPING_PAUSE_MS : 0, held);
  };
}

/** A receipt's `results`: what only the server could work out, such as a score. */
function results(groups, items) {
  return items.map(({ key, label, value }) => {
    const field = fieldsOf(groups).find((one) => one.key === key) || {}; // The answer may be of an earlier version.
    return el("p.answer-number.result", { "data-key": key }, el("span.fc-muted", {}, label), el("strong", {}, computed.show(field, value)));
  });
}

/** A text question may accept several answers. */
function rightAnswer(field, correct) {
  const content = field.options ? renderValue(field, correct) : [].concat(correct).join(" / ");
  return el(".fc-correct", {}, el("span", {}, gettext("Right answer")), content);
}

/** Whether a person's own answer is right, as the server says, and the right one. */
function marked(field, { rightAnswers, answeredRightly }, values) {
  const verdict = answeredRightly.includes(field.key) ? el(".fc-verdict", {}, "✓ ", gettext("You got this right")) : el(".fc-verdict.fc-wrong", {}, "✗ ", gettext("You got this wrong"));
  return [!isEmpty(own(values, field.key)) && verdict, rightAnswer(field, rightAnswers[field.key])];
}

/** All the right answers of a form that has closed. */
function answerKey(groups, correct) {
  const entry = (field) => el(".fc-entry", { "data-key": field.key }, el("dt", {}, field.label), el("dd", {}, rightAnswer(field, correct[field.key])));
  const entries = fieldsOf(groups).filter((field) => own(correct, field.key) !== undefined).map(entry);
  return el(".fc-form.fc-answer", {}, el("section.fc-group", {}, el("h2.fc-group-title", {}, gettext("Right answers")), el("dl", {}, entries)));
}

Object.assign(FORMULAS, { result, follow, objection, results, marked, answerKey });

register({ computed });
