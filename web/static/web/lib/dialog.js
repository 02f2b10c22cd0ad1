// A modal dialog. Not <dialog>, which the web views of chat apps may lack.

import { el, uniqueId } from "./dom.js";
import { gettext } from "./i18n.js";

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

function dropRepeat(event) {
  if (event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "mousedown") listen("removeEventListener");
}
const listen = (method) => ["mousedown", "click"].forEach((type) => window[method](type, dropRepeat, true));

/** Something new is under the finger, and the second half of a double tap must not press it. */
export const dropSecondTap = () => listen("addEventListener");

/**
 * Gives { element, close(result), closed }, where `closed` is a promise of the result: undefined when
 * dismissed. An action is { label, result, kind: "primary" | "danger" }; one with `run` stays open
 * until that has given something other than false, which becomes the result.
 *
 * A click outside, Escape or × asks first if it would lose work: input that an action was to `run` on, or
 * whatever else `holdsWork()` knows of.
 */
export function openDialog({ title, body, actions = [], wide = false, holdsWork = () => false }) {
  const opener = document.activeElement;
  const titleId = uniqueId();
  let settle;
  const closed = new Promise((resolve) => (settle = resolve));

  const element = el(
    wide ? ".fc-dialog.fc-wide" : ".fc-dialog",
    { role: "dialog", "aria-modal": true, "aria-labelledby": titleId, tabindex: -1, onkeydown },
    el("h2.fc-dialog-title", { id: titleId }, title),
    el(".fc-dialog-body", {}, body),
    actions.length > 0 && el(".fc-dialog-actions", {}, actions.map(actionButton)),
    el("button.fc-dialog-close", { type: "button", "aria-label": gettext("Close"), onclick: dismiss }, "×"),
  );
  const backdrop = el(".fc-backdrop", {}, element);
  backdrop.addEventListener("mousedown", (event) => {
    if (event.target !== backdrop) return;
    event.preventDefault(); // It would take the focus away from the question that may open now.
    dismiss();
  });

  let hasInput = false;
  const noteInput = ({ target }) => (hasInput = hasInput || target.type !== "search");
  if (actions.some(({ run }) => run)) element.addEventListener("input", noteInput, true);

  async function dismiss() {
    if (!(hasInput || holdsWork()) || (await mayDiscard())) close();
  }

  function actionButton({ label, result, kind, run }) {
    let running = false;
    async function onclick() {
      if (running) return;
      running = true;
      try {
        const outcome = run ? await run() : result;
        if (!run || outcome !== false) close(outcome);
      } finally {
        running = false;
      }
    }
    return el(kind ? `button.fc-button.fc-${kind}` : "button.fc-button", { type: "button", onclick }, label);
  }

  function stops() {
    const all = Array.from(element.querySelectorAll(FOCUSABLE));
    return all.filter((stop) => stop.tabIndex >= 0 && !stop.disabled && stop.offsetParent);
  }

  function onkeydown(event) {
    if (event.key === "Escape" && !event.isComposing) dismiss();
    if (event.key !== "Tab") return;
    const ring = event.shiftKey ? stops().reverse() : stops();
    if (event.target === ring[ring.length - 1] || event.target === element) {
      event.preventDefault();
      ring[0].focus();
    }
  }

  function close(result) {
    backdrop.remove();
    dropSecondTap();
    document.body.classList.toggle("fc-has-dialog", Boolean(document.querySelector(".fc-backdrop")));
    if (opener) opener.focus();
    settle(result);
  }

  document.body.append(backdrop);
  dropSecondTap();
  document.body.classList.add("fc-has-dialog");
  (element.querySelector("[autofocus]") || stops()[0]).focus();
  return { element, close, closed };
}

function mayDiscard() {
  const actions = [{ label: gettext("Keep editing") }, { label: gettext("Discard"), result: true, kind: "danger" }];
  return openDialog({ title: gettext("Discard what you have entered?"), actions }).closed;
}

/** A promise of whether the person agreed. */
export async function confirm({ title, message, action, danger = false }) {
  const actions = [{ label: gettext("Cancel") }, { label: action, result: true, kind: danger ? "danger" : "primary" }];
  return Boolean(await openDialog({ title, body: el("p", {}, message), actions }).closed);
}
