// Choosing the published form that a sheet is for.

import { el, put } from "../lib/dom.js";
import { gettext, pgettext } from "../lib/i18n.js";
import { badge, debounced, emptyState, icon, linkButton, loadInto } from "../lib/console/components.js";
import { admin, app, may, mayOn } from "../lib/console/context.js";
import { pager } from "../lib/console/pager.js";

const PAGE_SIZE = 48;
const TYPING_PAUSE_MS = 250;

function tile(form, href) {
  const { name, code, status, schId } = form;
  const marks = [
    status === "disabled" && badge(pgettext("form", "Disabled"), "warn"),
    schId === 0 && badge(gettext("All schools"), "info"),
    !mayOn(form, "read") && badge(pgettext("share", "Counts only")),
  ];
  return el(
    "a.tile",
    { href },
    icon("description"),
    el("span", {}, el("strong", {}, name), el("span.row.hint", {}, code, marks)),
  );
}

function nothing(keyword) {
  if (keyword) return emptyState("search", gettext("No form matches"), gettext("Try fewer characters."));
  const design = may("create", "createForClasses", "design") && linkButton(gettext("Design a form"), "/admin/forms", { look: "primary" });
  return emptyState("description", gettext("No form has been published yet"), gettext("A form appears here once it is published, if you may see its results."), design);
}

/** Fills the page with the forms. Each is a link to `addressOf(form)`. */
export function chooseForm(addressOf) {
  const label = pgettext("list of forms", "Search by name");
  const search = el("input.input", { type: "search", placeholder: label, "aria-label": label, oninput: debounced(() => show(1), TYPING_PAUSE_MS) });
  const [list, pages] = [el("div"), pager()];

  const show = (page) =>
    loadInto(list, async () => {
      const keyword = search.value.trim();
      const { items, total } = await admin.get("data/forms", { keyword, page, pageSize: PAGE_SIZE });
      pages.showPages(page, Math.ceil(total / PAGE_SIZE), show);
      return items.length ? el(".tiles", {}, items.map((form) => tile(form, addressOf(form)))) : nothing(keyword);
    });

  put(app, el(".row.choosing", {}, el("p.heading", {}, gettext("Choose a form")), el(".push", {}, search)), list, pages.element);
  show(1);
}
