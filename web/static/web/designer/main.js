// /admin/forms/<uuid>: the designer's layout, with its tabs, its toolbar and the state of saving.

import "../form/fields/index.js";
import { badge, button, emptyState, icon, iconButton, loadInto, tabs } from "../lib/console/components.js";
import { admin, app, mayOn, pageActions, setTitle } from "../lib/console/context.js";
import { copyForm, mayCreate } from "../lib/console/forms/create.js";
import { managersOf, statusBadge } from "../lib/console/forms/labels.js";
import { el, put, set } from "../lib/dom.js";
import { gettext, ngettext, pgettext } from "../lib/i18n.js";
import { formPath, save, saving, startSaving, takeBackSettings } from "./draft/autosave.js";
import { allBlocks, canRedo, canUndo, draft, on, redo, selectBlock, undo } from "./draft/state.js";
import { livePreview, previewDraft } from "./preview/panel.js";
import { faultyBlocks, FORM, incompleteInputs, problemsOf, showProblems } from "./problems.js";
import { linkView } from "./publishing/link.js";
import { publish } from "./publishing/publish.js";
import { versionsView } from "./publishing/versions.js";
import { canvas, focusEditor } from "./questions/canvas.js";
import { palette } from "./questions/palette.js";
import { settleSettings } from "./settings/apply.js";
import { readersCard, shareForm } from "./settings/readers.js";
import { SETTINGS_PARTS, settingsView } from "./settings/tab.js";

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
const previewButton = iconButton("smartphone", gettext("Preview"), previewDraft, { look: "quiet preview-button" });
const shareButton = button(el("span", {}, gettext("Share")), shareForm, { look: "quiet share-button", symbol: "group_add", "aria-label": gettext("Share") });
let tabBar;

const publishButton = () => button(gettext("Publish"), publishAndGoOn, { look: "primary", symbol: "send" });

function whyReadOnly(form) {
  if (form.schId === 0) return ["public", gettext("The platform provides this form"), gettext("Your school can use it as it is. To change it, make a copy of your own.")];
  const advice = form.managers.length ? gettext("It is managed by %(names)s. Ask them to change it, or to share it with you.", { names: managersOf(form) }) : gettext("It has no manager. A school admin can name one.");
  return ["lock", gettext("You can look at this form, but not change it"), advice];
}

function readOnly() {
  const questions = button(gettext("See the questions"), previewDraft, { look: "preview-button", symbol: "smartphone" });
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
  const outcome = incompleteInputs().length ? "faulty" : (await settleSettings()) && (await publish());
  if (outcome === "published") openTab("link");
  if (outcome === "faulty") goToProblem();
}

function goToProblem() {
  const [incomplete] = incompleteInputs();
  if (incomplete) {
    incomplete.focus();
    return;
  }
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

const whereKept = () => (saving.isKept ? gettext("Your changes are kept in this browser.") : gettext("This browser cannot keep your changes, so leave the page open."));

/** By state: the words, and the button that goes with them. */
const TROUBLES = {
  incomplete: () => [gettext("Not saved yet: a date or time is incomplete."), gettext("Show me"), goToProblem],
  invalid: () => [`${gettext("Not saved yet: something needs mending.")} ${whereKept()}`, gettext("Show me"), goToProblem],
  clashing: () => [gettext("Not saved yet: you and someone else have changed the same thing."), gettext("Choose what to keep"), save],
  failed: () => [`${saving.message} ${whereKept()}`, gettext("Try again"), save],
};

function notices() {
  const { state, refusal, waiting, hasNews } = saving;
  const mayApply = waiting.length > 0 && !incompleteInputs().length && !["clashing", "failed"].includes(state);
  return [
    hasNews && state !== "clashing" && [gettext("Someone else has changed what you are working on."), gettext("Show their changes"), save],
    TROUBLES[state]?.(),
    refusal && [gettext("One change is not saved: %(reason)s", { reason: refusal }), gettext("Take that change back"), () => takeBackSettings({ onlyRefused: true })],
    mayApply && [ngettext("%(count)s changed setting is not in effect yet.", "%(count)s changed settings are not in effect yet.", waiting.length), gettext("Review and apply"), settleSettings],
  ].filter(Boolean);
}

function drawStatus() {
  const { form } = draft;
  const [symbol, words] = { saved: ["cloud_done", gettext("Saved")], saving: ["sync", gettext("Saving…")] }[saving.state] ?? ["cloud_off", gettext("Not saved")];
  if (saveState.textContent !== words) put(saveState, icon(symbol), words);
  put(status, statusBadge(form), form.editable && form.version > 0 && form.draftChanged && badge(gettext("Changes to publish"), "info"));
  // One that stays is left alone: it may be under a finger, and a screen reader would say it again.
  const drawn = new Map([...alerts.children].map((notice) => [notice.firstChild.textContent, notice]));
  const wanted = notices().map(([text, action, run]) => drawn.get(text) ?? el(".notice.warn", {}, el("p", {}, text), button(action, run, { look: "small" })));
  for (const notice of drawn.values()) if (!wanted.includes(notice)) notice.remove();
  alerts.prepend(...wanted.filter((notice) => !notice.parentNode));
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
  on("merge", ({ detail: parts }) => draft.tab === "settings" && parts.some((part) => SETTINGS_PARTS.includes(part)) && openTab("settings"));
  on("problems", drawFormProblems);
  on("status", drawStatus);
  on("edit", () => {
    setTitle(draft.doc.name);
    set(undoButton, "aria-disabled", !canUndo());
    set(redoButton, "aria-disabled", !canRedo());
  });
  document.addEventListener("keydown", onShortcut);
  await startSaving(form);
  drawStatus();
  return el(".workbench", {}, palette, el(".desk", {}, el(".desk-scroller", {}, el(".stack", {}, formProblems, view)), alerts), preview);
});
