// /admin/forms: the list. Its search, status and page are kept in the address.

import { admin, app, context, may, pageActions } from "../console/context.js";
import { badge, button, debounced, emptyState, linkButton, loadInto, menu, select, table, tabs } from "../console/parts.js";
import { el, put } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { chooseStart, copyForm, deleteForm, designerPath, disableForm, downloadDefinition, enableForm } from "./lifecycle.js";
import { AUDIENCES, STATUSES, statusBadge, versionName } from "./words.js";

const PAGE_SIZE = 20;
const BIN = "bin";

const query = { keyword: "", status: "", appCode: "", page: "", ...Object.fromEntries(new URLSearchParams(location.search)) };
const results = el(".stack", { tabindex: -1 });
const newButton = () => button(gettext("New form"), chooseStart, { look: "primary", symbol: "add" });

function narrow(changes) {
  Object.assign(query, { page: "" }, changes);
  history.replaceState(null, "", `?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`);
  return loadInto(results, listing);
}

/** The control that was used is gone once the list is drawn again, so the list takes the focus. */
async function turnTo(page) {
  await narrow({ page });
  results.focus();
}

const thenRedraw = (act, form) => async () => {
  await act(form);
  await turnTo(query.page);
};

async function restore(form) {
  await admin.post(`forms/${form.formUuid}/restore`);
  toast(gettext("“%(name)s” is back in the list.", form));
}

function actions(form) {
  if (form.deleted) return button(gettext("Restore"), thenRedraw(restore, form), { symbol: "restore_from_trash" });
  const look = "quiet";
  return [
    form.version > 0 && may("read") && linkButton(gettext("Answers"), `/admin/data?form=${form.formUuid}`, { look }),
    form.version > 0 && may("count") && linkButton(gettext("Statistics"), `/admin/stats?form=${form.formUuid}`, { look }),
    form.status === "published" && linkButton(gettext("Share"), `${designerPath(form)}#share`, { look }),
    linkButton(form.editable ? gettext("Edit") : gettext("View"), designerPath(form), { look }),
    menu(gettext("More for “%(name)s”", form), [
      { label: gettext("Copy the form"), symbol: "content_copy", run: () => copyForm(form) },
      { label: gettext("Download the definition"), symbol: "download", run: () => downloadDefinition(form) },
      form.editable && form.status === "published" && { label: gettext("Stop collecting"), symbol: "pause_circle", run: thenRedraw(disableForm, form) },
      form.editable && form.status === "disabled" && { label: gettext("Resume collecting"), symbol: "play_circle", run: thenRedraw(enableForm, form) },
      form.editable && { label: gettext("Delete"), symbol: "delete", danger: true, run: thenRedraw(deleteForm, form) },
    ]),
  ];
}

/** A published form may still be outside its window. */
function windowBadge({ status, settings: { opensAt, closesAt } }) {
  if (status !== "published") return null;
  if (new Date(closesAt) <= new Date()) return badge(gettext("Past its deadline"), "warn");
  return new Date(opensAt) > new Date() && badge(gettext("Not open yet"), "info");
}

const row = (form) => [
  [
    form.deleted ? el("span.row-title", {}, form.name) : el("a.row-title", { href: designerPath(form) }, form.name),
    el("p.hint", {}, form.code, form.version > 0 && ` · ${versionName(form.version)}`),
  ],
  el(".row", {}, statusBadge(form), windowBadge(form), form.schId === 0 && badge(gettext("Platform"), "info")),
  form.audience.map((audience) => AUDIENCES[audience]).join(" · "),
  el("span.hint", {}, formatTime(form.updatedAt)),
  el(".row-actions", {}, actions(form)),
];

function nothing() {
  if (query.keyword || query.appCode || query.status in STATUSES) {
    return emptyState("search", gettext("Nothing matches"), gettext("Try other words, or another status."), linkButton(gettext("Show all forms"), "/admin/forms"));
  }
  if (query.status === BIN) return emptyState("delete", gettext("The bin is empty"), gettext("A deleted form waits here with its answers until you restore it."));
  return emptyState("edit_document", gettext("No forms yet"), gettext("Start from a template, and your first form is ready in a minute."), newButton());
}

async function listing() {
  const page = Number(query.page) || 1;
  const status = query.status === BIN ? { deleted: true } : { status: query.status };
  const { items, total } = await admin.get("forms", { keyword: query.keyword, appCode: query.appCode, ...status, page, pageSize: PAGE_SIZE });
  const pages = Math.ceil(total / PAGE_SIZE);
  if (!total) return nothing();
  if (page > pages) return narrow({ page: pages });
  const pager = [
    button(gettext("Previous page"), () => turnTo(page - 1), { look: "small push", disabled: page === 1 }),
    el("span.hint", {}, `${page} / ${pages}`),
    button(gettext("Next page"), () => turnTo(page + 1), { look: "small", disabled: page === pages }),
  ];
  return [
    el(".form-list", {}, table([gettext("Form name"), gettext("Status"), gettext("Who fills it"), gettext("Last changed"), ""], items.map(row))),
    el(".row", {}, el("span.hint", { role: "status" }, ngettext("%(count)s form", "%(count)s forms", total)), pages > 1 && pager),
  ];
}

async function offerQuickApps(place) {
  // The list says what is wrong when the server does not answer, and works without this filter.
  const { apps } = await admin.get("forms/choices").catch(() => ({ apps: [] }));
  const choices = [["", gettext("All quick apps")], ...apps.map(({ appCode, name }) => [appCode, name])];
  const onchange = (event) => narrow({ appCode: event.target.value });
  if (apps.length) place.before(select(choices, query.appCode, { "aria-label": gettext("Quick app"), onchange }));
}

const searchLabel = gettext("Search by name or code");
const search = el("input.input", { type: "search", value: query.keyword, placeholder: searchLabel, "aria-label": searchLabel });
search.addEventListener("input", debounced(() => narrow({ keyword: search.value.trim() }), 250));
const statuses = [["", gettext("All")], ...Object.entries(STATUSES), [BIN, gettext("Bin")]];

put(pageActions, linkButton(gettext("Import from a sheet"), "/admin/import?kind=form", { symbol: "upload" }), newButton());
put(
  app,
  context.schId === 0 && el("p.notice.info", {}, gettext("What is made here is offered to every school.")),
  el(".row", {}, tabs(gettext("Status"), statuses, query.status, (status) => narrow({ status })), el(".row.push", {}, search)),
  results,
);
loadInto(results, listing);
offerQuickApps(search);
