// Shows a form's groups, all at once or one per page.

import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";

export function pager(sections, { paged, finish, mayLeave }) {
  let offered = [];
  let current = 0;

  const position = el("span");
  const bar = el("progress.fc-progress", { "aria-hidden": true });
  const heading = el(".fc-position", { tabindex: -1 }, position, bar);
  const back = el("button.fc-button", { type: "button", onclick: () => step(-1) }, gettext("Previous page"));
  const next = el("button.fc-button.fc-primary", { type: "button", onclick: () => mayLeave(current) && step(1) }, gettext("Next page"));
  const ending = el(".fc-finish", {}, finish);

  function draw() {
    const page = offered.indexOf(current);
    const hasPages = paged && offered.length > 1;
    sections.forEach((section, index) => (section.hidden = paged ? index !== current : !offered.includes(index)));
    heading.hidden = !hasPages;
    back.hidden = !hasPages || page === 0;
    next.hidden = !hasPages || page === offered.length - 1;
    ending.hidden = !finish || !next.hidden;
    put(position, gettext("Page %(page)s of %(pages)s", { page: page + 1, pages: offered.length }));
    bar.value = (page + 1) / (offered.length || 1);
  }

  function turnTo(index) {
    current = index;
    draw();
  }

  function step(by) {
    turnTo(offered[offered.indexOf(current) + by]);
    heading.focus();
    heading.scrollIntoView();
  }

  /** Takes, for each group, whether it has anything to show. */
  function offer(flags) {
    offered = flags.map((flag, index) => index).filter((index) => flags[index]);
    turnTo(offered.includes(current) ? current : offered[0]);
  }

  const element = el("div", {}, heading, sections, el(".fc-steps", {}, back, next, ending));
  return { element, offer, turnTo };
}
