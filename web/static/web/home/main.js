// /admin/: what waits for me, and the collections that I follow.

import { badge, button, emptyState, icon, linkButton, loadInto } from "../lib/console/components.js";
import { admin, app, may, mayOn, pageActions } from "../lib/console/context.js";
import { designerPath } from "../lib/console/forms/actions.js";
import { needsClassFirst, noClassAdvice } from "../lib/console/forms/audience.js";
import { chooseStart, mayCreate } from "../lib/console/forms/create.js";
import { statusBadge } from "../lib/console/forms/labels.js";
import { bestTab, stateBadge, timing, turnout } from "../lib/console/forms/overview.js";
import { el, put } from "../lib/dom.js";
import { gettext, ngettext, pgettext } from "../lib/i18n.js";

const FORM_LIST = "/admin/forms";

const requests = Number(app.parentElement.dataset.requests);
const lacksClass = mayCreate && (await needsClassFirst());
const mayStart = mayCreate && !lacksClass;
const hasForms = mayCreate || may("view", "count");
const newButton = () => button(gettext("New form"), chooseStart, { look: "primary", symbol: "add" });
const section = (title, more, content) => el("section.stack.tight", { "aria-label": title }, el(".row", {}, el("h2.heading", {}, title), more), content);
const owedBadge = ({ schoolState }) => (schoolState === "returned" ? badge(gettext("Returned"), "warn") : badge(gettext("To fill"), "info"));
const left = ({ items, total }) => total - items.length;

function waiting({ toFill, drafts }) {
  const row = (symbol, href, title, ...facts) => el("li", {}, el("a", { href }, icon(symbol), el("span.row", {}, el("strong", {}, title), facts), icon("chevron_right")));
  const rows = [
    requests > 0 && row("approval", "/", ngettext("%(count)s request to decide", "%(count)s requests to decide", requests)),
    ...toFill.items.map((form) => row("edit_note", `/f/u/${form.formUuid}`, form.name, owedBadge(form), timing(form))),
    left(toFill) > 0 && row("more_horiz", "/", ngettext("%(count)s more form to fill", "%(count)s more forms to fill", left(toFill))),
    ...drafts.items.map((form) => row("edit_document", designerPath(form), form.name, badge(gettext("Not published yet")))),
    left(drafts) > 0 && row("more_horiz", `${FORM_LIST}?status=draft&mine=true`, ngettext("%(count)s more draft", "%(count)s more drafts", left(drafts))),
  ].filter(Boolean);
  return rows.length > 0 && section(gettext("For me to do"), null, el("ul.to-do", {}, rows));
}

function links(form) {
  if (!form.counts) return null;
  const link = (path, label) => el("a", { href: `${path}?form=${form.formUuid}` }, label);
  const mayRemind = mayOn(form, "handle") && form.state === "open" && form.counts.answered < form.counts.expected;
  return el(
    ".links",
    {},
    form.counts.expected !== null && link("/admin/data/progress", mayRemind ? gettext("Progress and reminders") : pgettext("tab", "Progress")),
    mayOn(form, "read") && link("/admin/data", pgettext("tab", "Answers")),
    link("/admin/stats", pgettext("tab", "Report")),
    link("/admin/stats/pivot", pgettext("tab", "Pivot")),
  );
}

function card(form) {
  const name = el("h3", {}, el("a.name", { href: bestTab(form) }, form.name));
  const state = form.status === "disabled" ? statusBadge(form) : stateBadge(form);
  return el("li.card", {}, el(".row.about", {}, name, state, timing(form)), turnout(form), links(form) ?? el("span"));
}

function collections(title, forms) {
  const label = left(forms) ? ngettext("%(count)s more in the list", "%(count)s more in the list", left(forms)) : gettext("Show all forms");
  return forms.total > 0 && section(title, el("a.link.push", { href: FORM_LIST }, label), el("ul.collections", {}, forms.items.map(card)));
}

function nothingRunning() {
  if (lacksClass) return emptyState("school", gettext("You teach no class yet"), noClassAdvice());
  const advice = mayStart
    ? gettext("Publish a form, and you see here how many have answered it.")
    : gettext("A form appears here once it is shared with you, or asks your classes.");
  return emptyState("checklist", gettext("Nothing is being collected"), advice, mayStart && newButton(), linkButton(gettext("Show all forms"), FORM_LIST));
}

async function home() {
  const all = await admin.get("home");
  return [waiting(all), collections(gettext("Being collected"), all.running) || (hasForms && nothingRunning()), collections(gettext("Ended lately"), all.ended)];
}

put(pageActions, mayStart && newButton());
loadInto(app, home);
