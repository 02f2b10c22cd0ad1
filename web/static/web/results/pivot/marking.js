// The controls that mark and narrow a counted pivot. None of them asks the server again.

import { checkbox, debounced } from "../../lib/console/components.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { go, params } from "../url_state.js";
import { thresholdOf } from "../usual/pivots.js";

const NO_MARK = "off";
const MOST_ROWS_WITHOUT_SEARCH = 30;
const PAUSE_MS = 250;

/** The number from which a value is marked: that of the address, or else the form's own. Null for none. */
export function thresholdFor(form, { op, field }) {
  const { mark } = params();
  if (!field) return null;
  if (mark) return Number.isFinite(Number(mark)) ? Number(mark) : null;
  return op === "sum" ? null : thresholdOf(form, field);
}

/** Gives { element, find, show }. What is looked for is a name, so it stays out of the address. */
export function markingTools(onFind) {
  const mark = el("input.input", { type: "number", step: "any", inputmode: "decimal", oninput: debounced(() => go({ mark: mark.value ? String(mark.valueAsNumber) : NO_MARK }, { replace: true }), PAUSE_MS) });
  const marking = el("label", {}, gettext("Mark values from"), mark);
  const words = el("span");
  const only = checkbox(words, { onchange: ({ target }) => go({ only: target.checked && "flagged" }, { replace: true }) });
  const label = gettext("Find a row");
  const search = el("input.input", { type: "search", placeholder: label, "aria-label": label, oninput: debounced(onFind, PAUSE_MS) });

  function show(pivot, { measure }, { gaps, threshold, onlyFlagged }) {
    marking.hidden = !measure.field;
    if (document.activeElement !== mark) mark.value = threshold ?? "";
    only.hidden = !gaps && threshold === null;
    only.control.checked = onlyFlagged;
    const ofPeople = threshold === null ? gettext("Only those with a gap") : gettext("Only those with a gap or a marked value");
    put(words, gaps ? ofPeople : gettext("Only rows with a marked value"));
    search.hidden = pivot.rows.length <= MOST_ROWS_WITHOUT_SEARCH;
    element.hidden = marking.hidden && only.hidden && search.hidden;
  }

  const element = el(".row.spaced.pivot-tools.no-print", { hidden: true }, only, marking, search);
  return { element, show, find: (pivot) => (pivot.rows.length > MOST_ROWS_WITHOUT_SEARCH ? search.value : "") };
}
