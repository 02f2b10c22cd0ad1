// Ordering by mouse and by keyboard.

import { el } from "../dom.js";
import { gettext } from "../i18n.js";
import { icon } from "./components.js";

let carried = null;
let marked = null;

function mark(element, side) {
  if (marked) delete marked.dataset.drop;
  marked = element;
  if (element) element.dataset.drop = side;
}

/** `kind` says which targets take it; `drop` is given the place that the target names. */
export function draggable(element, kind, drop) {
  element.draggable = true;
  element.addEventListener("dragstart", (event) => {
    carried = { kind, drop };
    event.dataTransfer.setData("application/x-form-part", ""); // Firefox drags nothing without data.
  });
  element.addEventListener("dragend", () => {
    carried = null;
    mark(null);
  });
  return element;
}

/** `placeOf(after)` names the place before or after `element`. */
export function dropTarget(element, kind, placeOf) {
  function isAfter(event) {
    const { top, height } = element.getBoundingClientRect();
    return event.clientY > top + height / 2;
  }
  const taking = (act) => (event) => {
    if (carried?.kind !== kind) return;
    event.preventDefault();
    event.stopPropagation();
    act(isAfter(event));
  };
  function drop(after) {
    const load = carried;
    carried = null;
    mark(null);
    load.drop(placeOf(after));
  }
  element.addEventListener("dragover", taking((after) => mark(element, after ? "after" : "before")));
  element.addEventListener("drop", taking(drop));
  return element;
}

/** What a thing is dragged by, or moved by with the arrow keys: `step` is given -1 or 1. */
export function grip(label, step) {
  function onkeydown(event) {
    const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    step(direction);
  }
  const title = gettext("Drag, or press the up and down arrow keys");
  return el("span.grip", { role: "button", tabindex: 0, "aria-label": label, title, onkeydown }, icon("drag_indicator"));
}
