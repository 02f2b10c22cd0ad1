// /admin/forms/<uuid>: the designer's layout, with its tabs, its toolbar and the state of saving.

import "../form/fields/index.js";
import { badge, button, emptyState, icon, iconButton, loadInto, tabs } from "../lib/console/components.js";
import { admin, app, mayOn, pageActions, setTitle } from "../lib/console/context.js";
import { copyForm, mayCreate } from "../lib/console/forms/create.js";
import { managersOf, statusBadge } from "../lib/console/forms/labels.js";
import { el, put, set } from "../lib/dom.js";
import { gettext, pgettext } from "../lib/i18n.js";
import { formPath, save, saving, startSaving, takeBackRefused } from "./draft/autosave.js";
import { allBlocks, canRedo, canUndo, draft, on, redo, selectBlock, undo } from "./draft/state.js";
import { livePreview, previewDialog } from "./preview/panel.js";
import { faultyBlocks, FORM, problemsOf, showProblems } from "./problems.js";
import { linkView } from "./publishing/link.js";
import { publish } from "./publishing/publish.js";
import { versionsView } from "./publishing/versions.js";
import { canvas, focusEditor } from "./questions/canvas.js";
import { palette } from "./questions/palette.js";
import { readersCard, shareForm } from "./settings/readers.js";
import { settingsView } from "./settings/tab.js";

const TABS = {
  questions: { label: pgettext("designer", "Questions"), view: () => (draft.form.editable ? canvas : readOnly()) },
  settings: { label: pgettext("designer", "Settings"), view: settingsView, authorsOnly: true },
  link: { label: gettext("Send the link"), view: () => linkView(publishButton(), () => openTab("link")) },
  versions: { label: pgettext("designer", "Versions"), view: versionsView },
};

const view = el("div");
const alerts = el(".alerts", { role: "alert" });
const formProblems = el("p.notice.bad", { role: "alert", hidden: true });
const status = el(".row");
const saveState = el("span.save-state.hint", { role: "status" });
const undoButton = iconButton("undo", gettext("Undo"), undo, { look: "quiet" });
const redoButton = iconButton("redo", gettext("Redo"), redo, { look: "quiet" });
const openPreview = () => previewDialog(gettext("Preview"), draft.doc);
const previewButton = iconButton("smartphone", gettext("Preview"), openPreview, { look: "quiet preview-button" });
const shareButton = button(el("span", {}, gettext("Share")), shareForm, { look: "quiet share-button", symbol: "group_add", "aria-label": gettext("Share") });
let tabBar;

const publishButton = () => button(gettext("Publish"), publishAndGoOn, { look: "primary", symbol: "send" });

function whyReadOnly(form) {
  if (form.schId === 0) return ["public", gettext("The platform provides this form"), gettext("Your school can use it as it is. To change it, make a copy of your own.")];
  const advice = form.managers.length ? gettext("It is managed by %(names)s. Ask them to change it, or to share it with you.", { names: managersOf(form) }) : gettext("It has no manager. A school admin can name one.");
  return ["lock", gettext("You can look at this form, but not change it"), advice];
}

function readOnly() {
  const questions = button(gettext("See the questions"), openPreview, { look: "preview-button", symbol: "smartphone" });
  const copy = mayCreate && button(gettext("Copy the form"), () => copyForm(draft.form), { look: "primary", symbol: "content_copy" });
  return el(".stack", {}, emptyState(...whyReadOnly(draft.form), questions, copy), readersCard());
}

function openTab(name) {
  draft.tab = name;
  history.replaceState(null, "", `#${name}`);
  tabBar.mark(name);
  palette.hidden = name !== "questions" || !draft.form.editable;
  const content = TABS[name].view();
  if (view.firstChild !== content) put(view, content);
  drawFormProblems();
}

async function publishAndGoOn() {
  const outcome = await publish();
  if (outcome === "published") openTab("link");
  if (outcome === "faulty") goToProblem();
}

function goToProblem() {
  const faulty = new Set(faultyBlocks());
  const block = allBlocks().find((each) => faulty.has(each));
  openTab(block || /^(name|description|groups)/.test(problemsOf(FORM)[0]?.path) ? "questions" : "settings");
  if (block) {
    selectBlock(block);
    focusEditor();
  } else {
    (view.querySelector(".problem:not(:empty)") ?? formProblems).scrollIntoView({ block: "center" });
    view.querySelector("[aria-invalid]")?.focus();
  }
}

function drawFormProblems() {
  const elsewhere = showProblems(view.querySelector("[data-form-parts]") ?? view, problemsOf(FORM));
  put(formProblems, elsewhere.map(({ msg }) => msg).join(" "));
  formProblems.hidden = !elsewhere.length;
}

const TROUBLES = {
  invalid: () => [gettext("Not saved yet: something needs mending. Your changes are kept in this browser meanwhile."), gettext("Show me"), goToProblem],
  clashing: () => [gettext("Not saved yet: you and someone else have changed the same thing."), gettext("Choose what to keep"), save],
  refused: () => [gettext("One change is not saved: %(reason)s", { reason: saving.message }), gettext("Take that change back"), takeBackRefused],
  failed: () => [`${saving.message} ${gettext("Your changes are kept in this browser.")}`, gettext("Try again"), save],
};

function drawStatus() {
  const { form } = draft;
  const trouble = TROUBLES[saving.state]?.();
  const [symbol, words] = { saved: ["cloud_done", gettext("Saved")], saving: ["sync", gettext("Saving…")] }[saving.state] ?? ["cloud_off", gettext("Not saved")];
  put(saveState, icon(symbol), words);
  put(status, statusBadge(form), form.editable && form.version > 0 && form.draftChanged && badge(gettext("Changes to publish"), "info"));
  if (alerts.querySelector("p")?.textContent === trouble?.[0]) return;
  put(alerts, trouble && el(".notice.warn", {}, el("p", {}, trouble[0]), button(trouble[1], trouble[2], { look: "small" })));
}

function onShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector(".fc-backdrop")) return;
  const key = event.key.toLowerCase();
  // In a text box, undo is the browser's own.
  const typing = event.target.matches("textarea, input:not([type=checkbox], [type=radio])");
  const act = key === "s" ? save : !typing && { z: event.shiftKey ? redo : undo, y: redo }[key];
  if (!act) return;
  event.preventDefault();
  act();
}

loadInto(app, async () => {
  const [form, choices] = await Promise.all([admin.get(formPath), admin.get("forms/choices")]);
  const offered = Object.entries(TABS).filter(([, tab]) => form.editable || !tab.authorsOnly);
  const preview = livePreview();
  draft.choices = choices;
  draft.tab = offered.find(([name]) => `#${name}` === location.hash)?.[0] ?? "questions";
  tabBar = tabs(gettext("Parts of the designer"), offered.map(([name, { label }]) => [name, label]), draft.tab, openTab);
  pageActions.before(status, tabBar);
  put(pageActions, form.editable && [saveState, undoButton, redoButton, previewButton], mayOn(form, "share") && shareButton, form.editable && publishButton());

  on("replace", () => openTab(draft.tab));
  on("problems", drawFormProblems);
  on("status", drawStatus);
  on("edit", () => {
    setTitle(draft.doc.name);
    set(undoButton, "aria-disabled", !canUndo());
    set(redoButton, "aria-disabled", !canRedo());
  });
  document.addEventListener("keydown", onShortcut);
  startSaving(form);
  drawStatus();
  return el(".workbench", {}, palette, el(".desk", {}, el(".desk-scroller", {}, el(".stack", {}, formProblems, view)), alerts), preview);
});
