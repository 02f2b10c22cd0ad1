// The parts of the page that a colleague's changes must leave alone while the author works in them.

import { deepEqual } from "../lib/console/equality.js";
import { draft } from "./draft/state.js";
import { incompleteInputs } from "./problems.js";

const shownBy = new WeakMap();

/** Says that `element` is drawn from `partOf(doc)`, and is drawn again only when that changes. */
export function showing(partOf, element) {
  shownBy.set(element, partOf);
  return element;
}

const hasDialog = () => Boolean(document.querySelector(".fc-backdrop"));
const controlInUse = () => document.activeElement.closest("input, textarea, select");

export const isIdle = () => !hasDialog() && !controlInUse();

// On an iPhone, a tap on a button leaves the focus where it was.
document.addEventListener("click", ({ target }) => target.closest(".alerts button, #page-actions button, .page-header a") && controlInUse()?.blur(), true);

export function wouldDisturb(doc) {
  if (hasDialog()) return true; // A dialog writes to what it was opened on.
  const alters = (element) => element && ((shownBy.has(element) && !deepEqual(...[draft.doc, doc].map(shownBy.get(element)))) || alters(element.parentElement));
  return [document.activeElement, ...incompleteInputs()].some(alters);
}

/** As `put`, but the child that holds the focus never leaves the page, which would end a composition. */
export function putAround(parent, children) {
  const place = children.findIndex((child) => child.parentNode === parent && child.contains(document.activeElement));
  if (place < 0) return parent.replaceChildren(...children);
  const kept = children[place];
  for (const child of [...parent.children]) if (child !== kept) child.remove();
  kept.before(...children.slice(0, place));
  return kept.after(...children.slice(place + 1));
}
