// Shows a form's groups, all at once or one per page.

import { el, put, set } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { followInHistory } from "./page_history.js";

const DOUBLE_TAP_MS = 500;

/** What a new page has under the finger, such as the submit button, must not get the second half of a double tap. */
function dropSecondTap() {
  const shield = document.body.appendChild(el(".fc-shield", { onmousedown: (event) => event.preventDefault() }));
  setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
}

/** `mayLeave(groupIndex)` gives a promise. With `inHistory`, the browser's Back and Forward turn the pages too. */
export function pager(sections, { paged, inHistory, finish, mayLeave }) {
  let offered = [];
  let current = 0;
  let isChecking = false;

  const position = el("span");
  const bar = el("progress.fc-progress", { "aria-hidden": true });
  const heading = el(".fc-position", { tabindex: -1 }, position, bar);
  const back = el("button.fc-button", { type: "button", onclick: (event) => step(-1, event) }, gettext("Previous page"));
  const next = el("button.fc-button.fc-primary", { type: "button", onclick: (event) => forward(event) }, gettext("Next page"));
  const ending = el(".fc-finish", {}, finish);
  const element = el("div", {}, heading, sections, el(".fc-steps", {}, back, next, ending));
  const page = () => offered.indexOf(current);

  function draw() {
    const hasPages = paged && offered.length > 1;
    sections.forEach((section, index) => (section.hidden = paged ? index !== current : !offered.includes(index)));
    heading.hidden = !hasPages;
    back.hidden = !hasPages || page() === 0;
    next.hidden = !hasPages || page() === offered.length - 1;
    ending.hidden = !finish || !next.hidden;
    put(position, gettext("Page %(page)s of %(pages)s", { page: page() + 1, pages: offered.length }));
    bar.value = (page() + 1) / (offered.length || 1);
    if (paged && inHistory && offered.length) followInHistory({ element, page, goTo });
  }

  function turnTo(index) {
    current = index;
    draw();
  }

  function step(by, tap) {
    if (tap) dropSecondTap();
    turnTo(offered[page() + by]);
    heading.focus();
    heading.scrollIntoView();
  }

  async function forward(tap) {
    if (isChecking || next.hidden) return;
    const from = current;
    set(next, "aria-busy", (isChecking = true));
    const isInOrder = await mayLeave(from);
    set(next, "aria-busy", (isChecking = false));
    if (isInOrder && current === from && !next.hidden) step(1, tap);
  }

  /** An open dialog is what Back closes. */
  async function goTo(wanted) {
    const closer = Array.from(document.querySelectorAll(".fc-dialog-close")).pop();
    if (closer) closer.click();
    else if (wanted < page()) step(wanted - page());
    else if (wanted > page()) await forward();
  }

  /** Takes, for each group, whether it has anything to show. */
  function offer(flags) {
    offered = flags.map((flag, index) => index).filter((index) => flags[index]);
    turnTo(offered.includes(current) ? current : offered[0]);
  }

  return { element, offer, turnTo };
}
