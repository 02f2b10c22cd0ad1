// /admin/forms/<uuid>: the tabs for a form's questions and settings, with their toolbar and the state of saving.

import "../form/fields/index.js";
import { badge, button, emptyState, icon, iconButton, linkButton, loadInto } from "../lib/console/components.js";
import { admin, app, context, mayOn, pageActions, setTitle } from "../lib/console/context.js";
import { sharingPath } from "../lib/console/forms/actions.js";
import { copyForm, mayCreate } from "../lib/console/forms/create.js";
import { managersOf } from "../lib/console/forms/labels.js";
import { guardLeaving, markTab, openLink, showState } from "../lib/console/place/header.js";
import { confirm } from "../lib/dialog.js";
import { el, put, set } from "../lib/dom.js";
import { gettext, ngettext, pgettext } from "../lib/i18n.js";
import { formPath, save, saving, startSaving, takeBackSettings } from "./draft/autosave.js";
import { allBlocks, canRedo, canUndo, draft, on, redo, selectBlock, undo } from "./draft/state.js";
import { livePreview, previewDraft } from "./preview/panel.js";
import { faultyBlocks, FORM, incompleteInputs, problemsOf, showProblems, watchIncomplete } from "./problems.js";
import { publish } from "./publishing/publish.js";
import { versionsView } from "./publishing/versions.js";
import { canvas, focusEditor } from "./questions/canvas.js";
import { palette } from "./questions/palette.js";
import { settleSettings } from "./settings/apply.js";
import { readersCard } from "./settings/readers.js";
import { SETTINGS_PARTS, settingsView } from "./settings/tab.js";

/** By the hash of the address: the tab that each lies under. */
const VIEWS = {
  questions: { tab: "questions", draw: () => (draft.form.editable ? canvas : readOnly()) },
  settings: { tab: "settings", draw: settingsView },
  versions: { tab: "questions", draw: versions },
};

const view = el("div");
const alerts = el(".alerts", { role: "alert" });
const formProblems = el("p.notice.bad", { role: "alert", hidden: true });
const saveState = el("span.save-state.hint", { role: "status" });
const undoButton = iconButton("undo", gettext("Undo"), undo, { look: "quiet" });
const redoButton = iconButton("redo", gettext("Redo"), redo, { look: "quiet" });
const previewButton = iconButton("smartphone", gettext("Preview"), previewDraft, { look: "quiet preview-button" });
const versionsButton = linkButton(null, "#versions", { look: "quiet square", symbol: "history", "aria-label": pgettext("designer", "Versions"), title: pgettext("designer", "Versions") });
const publishButton = button(gettext("Publish"), publishAndGoOn, { look: "primary", symbol: "send" });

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

function versions() {
  const back = linkButton(gettext("Back to the questions"), "#questions", { look: "small push", symbol: "arrow_back" });
  return el(".stack", {}, el(".row", {}, el("h2.heading", {}, pgettext("designer", "Versions")), back), versionsView());
}

/** The view that the address names, if I may open it. */
function viewInAddress() {
  const name = location.hash.slice(1) || "questions";
  return Object.hasOwn(VIEWS, name) && (name !== "settings" || mayOn(context.form, "design")) ? name : undefined;
}

function openTab(name) {
  draft.tab = name;
  history.replaceState(null, "", `#${name}`);
  markTab(VIEWS[name].tab);
  palette.hidden = name !== "questions" || !draft.form.editable;
  const content = VIEWS[name].draw();
  if (view.firstChild !== content) put(view, content);
  watchIncomplete();
  drawFormProblems();
}

async function publishAndGoOn() {
  const outcome = incompleteInputs().length ? "faulty" : (await settleSettings()) && (await publish());
  if (outcome === "published") openLink();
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
  showState(form, form.editable && form.version > 0 && form.draftChanged && badge(gettext("Changes to publish"), "info"));
  // One that stays is left alone: it may be under a finger, and a screen reader would say it again.
  const drawn = new Map([...alerts.children].map((notice) => [notice.firstChild.textContent, notice]));
  const wanted = notices().map(([text, action, run]) => drawn.get(text) ?? el(".notice.warn", {}, el("p", {}, text), button(action, run, { look: "small" })));
  for (const notice of drawn.values()) if (!wanted.includes(notice)) notice.remove();
  alerts.prepend(...wanted.filter((notice) => !notice.parentNode));
}

/** Before another page opens. Gives whether to go there. */
async function settleEdits() {
  await save();
  if (saving.state === "waiting" && !(await settleSettings())) return false;
  if (saving.state === "saved") return true;
  const comeBack = saving.isKept ? gettext("They are kept in this browser, and come back when you open the questions or settings here again.") : gettext("This browser cannot keep them, so they will be lost.");
  const message = saving.state === "incomplete" ? gettext("A date or time is incomplete, and will be lost.") : comeBack;
  return confirm({ title: gettext("Some changes are not saved"), message, action: gettext("Leave anyway"), danger: true });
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

async function workbench() {
  const [form, choices] = await Promise.all([admin.get(formPath), admin.get("forms/choices")]);
  const preview = livePreview();
  draft.choices = choices;
  draft.tab = viewInAddress() ?? "questions";
  put(pageActions, form.editable && [saveState, undoButton, redoButton, previewButton], versionsButton, form.editable && publishButton);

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
  window.addEventListener("hashchange", () => viewInAddress() && openTab(viewInAddress()));
  guardLeaving({ holdsWork: () => saving.state !== "saved", settle: settleEdits });
  drawStatus();
  return el(".workbench", {}, palette, el(".desk", {}, el(".desk-scroller", {}, el(".stack", {}, formProblems, view)), alerts), preview);
}

// The link was a view of this page, and bookmarks still name it.
if (location.hash === "#link") location.replace(sharingPath(context.form));
else {
  markTab(VIEWS[viewInAddress() ?? "questions"].tab);
  loadInto(app, workbench);
}
