// The header of a form's pages. The server draws the tabs that I may open; this keeps the rest up to date.

import { openDialog } from "../../dialog.js";
import { put, set } from "../../dom.js";
import { gettext } from "../../i18n.js";
import { guarded } from "../components.js";
import { context } from "../context.js";
import { statusBadge } from "../forms/labels.js";
import { stateBadge } from "../forms/overview.js";
import { linkView } from "./link.js";

const bar = document.getElementById("form-tabs");
const resultTabs = [...bar.querySelectorAll("[data-results]")];
let shown;

/** A published form may be outside its window. */
function windowOf({ status, settings: { opensAt, closesAt } }) {
  if (status !== "published") return undefined;
  if (closesAt && new Date(closesAt) <= new Date()) return "closed";
  return opensAt && new Date(opensAt) > new Date() ? "not_open" : "open";
}

/** Shows the form as it is now, with any further badges. */
export function showState(form, ...badges) {
  shown = form;
  put(document.getElementById("form-state"), stateBadge({ state: windowOf(form) }) || statusBadge(form), badges);
  for (const tab of resultTabs) tab.classList.toggle("empty", !form.version);
}

export function openLink() {
  const { element } = openDialog({ title: gettext("Link and QR code"), body: linkView(shown), wide: shown.version > 0 });
  element.querySelector(".copyable button")?.focus({ preventScroll: true });
}

/** The address of a tab, if I may open it. */
export const tabAddress = (name) => bar.querySelector(`[data-tab="${name}"]`)?.href;

/** For a page that holds several tabs. */
export function markTab(name) {
  for (const tab of bar.children) set(tab, "aria-current", tab.dataset.tab === name ? "page" : null);
  scrollToCurrent();
}

function scrollToCurrent() {
  const tab = bar.querySelector("[aria-current]");
  bar.scrollLeft = tab.offsetLeft - (bar.clientWidth - tab.offsetWidth) / 2;
}

/** Points each tab of the results at `addressOf(its path)`, so that they carry the filters along. */
export function leadResultTabs(addressOf) {
  for (const tab of resultTabs) tab.href = addressOf(tab.pathname);
}

/**
 * While `holdsWork()`, a link to another page first waits for `settle()`, which gives whether to go on.
 * Phones show no warning of their own before a page is left.
 */
export function guardLeaving({ holdsWork, settle }) {
  let isSettled = false;
  const leave = guarded(async (href) => {
    isSettled = await settle();
    if (isSettled) location.assign(href);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([target], [download])");
    isSettled = false;
    if (!link || link.pathname === location.pathname || event.ctrlKey || event.metaKey || event.shiftKey || !holdsWork()) return;
    event.preventDefault();
    leave(link.href);
  });
  window.addEventListener("beforeunload", (event) => !isSettled && holdsWork() && event.preventDefault());
  window.addEventListener("pageshow", () => (isSettled = false));
}

document.getElementById("link-button").addEventListener("click", openLink);
showState(context.form);
scrollToCurrent();
