// The draft saves itself. Whatever the server has not yet taken is also kept in this browser.

import { debounced } from "../../lib/console/components.js";
import { admin, context } from "../../lib/console/context.js";
import { deepEqual } from "../../lib/console/equality.js";
import { ApiError, callQueue } from "../../lib/api.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { expectProblems } from "../problems.js";
import { changedParts, changesBetween, docOf } from "./diff.js";
import { merge } from "./merge.js";
import { adopt, draft, edited, emit, on } from "./state.js";

const PAUSE_MS = 700;
const RETRY_MS = 5000;
/** Refusals of one change, which leave the author free to make others. */
const REFUSALS = ["would_widen", "outside_classes", "anonymous"];
const STORAGE_KEY = `designer:${context.userId}:${context.formUuid}`;

export const formPath = `forms/${context.formUuid}`;

/** `state` is "saved", "saving", "invalid", "clashing", "refused" or "failed", the last two with a `message`. */
export const saving = { state: "saved", message: "" };

/** The draft that the changes here were made to, and its revision. */
let base;
/** A doc that was sent and got no reply, so the server may or may not have it. */
let unconfirmed;
/** The changes that the server has refused. */
let refused = [];
let localCopy;
const enqueue = callQueue();

const unsavedParts = (doc = draft.doc) => changedParts(base.doc, doc);
const unsavedChanges = () => changesBetween(base.doc, draft.doc);

function report(state, message = "") {
  Object.assign(saving, { state, message });
  emit("status");
}

function writeLocalCopy() {
  try {
    if (unsavedParts().length) localStorage.setItem(STORAGE_KEY, (localCopy = JSON.stringify({ base, unconfirmed, doc: draft.doc })));
    else if (localStorage.getItem(STORAGE_KEY) === localCopy) localStorage.removeItem(STORAGE_KEY); // else it is another tab's
  } catch {
    // Storage is full or forbidden. The warning on leaving the page still holds.
  }
}

function readLocalCopy() {
  try {
    return JSON.parse((localCopy = localStorage.getItem(STORAGE_KEY)));
  } catch {
    return null;
  }
}

export function startSaving(form) {
  const kept = form.editable && readLocalCopy();
  draft.form = form;
  ({ base, unconfirmed } = kept || { base: { doc: docOf(form), revision: form.revision } });
  on("edit", () => {
    writeLocalCopy();
    if (saving.state === "saved" && unsavedParts().length) report("saving");
    saveSoon();
  });
  adopt(kept ? kept.doc : base.doc);
  if (kept) toast(gettext("Your unsaved changes from last time are back."));
  window.addEventListener("online", save);
  window.addEventListener("focus", () => saving.state === "saved" && refresh());
  window.addEventListener("beforeunload", (event) => unsavedParts().length && event.preventDefault());
}

/** One call to the server at a time. Gives whether everything is saved. */
function inTurn(work) {
  return enqueue(async () => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (unsavedParts().length || unconfirmed) report("failed", error.message);
      if (error.status === 0 || error.status >= 500) retrySoon();
    }
    return saving.state === "saved";
  });
}

export const save = () => inTurn(send);
/** Takes in what others have done, and saves. */
export const refresh = () => inTurn(async () => (await catchUp()) && send());
const saveSoon = debounced(() => saving.state !== "clashing" && save(), PAUSE_MS);
const retrySoon = debounced(save, RETRY_MS);

async function patch(doc) {
  const sent = (unconfirmed = structuredClone(doc));
  writeLocalCopy();
  try {
    draft.form = await admin.patch(formPath, { revision: base.revision, ...Object.fromEntries(unsavedParts(sent).map((part) => [part, sent[part]])) });
  } catch (error) {
    if (error.status >= 400 && error.status < 500) unconfirmed = undefined;
    throw error;
  }
  [base, unconfirmed] = [{ doc: sent, revision: draft.form.revision }, undefined];
}

async function send() {
  if (unconfirmed && !(await catchUp())) return;
  const judged = expectProblems();
  try {
    if (unsavedParts().length) await patch(draft.doc);
  } catch (error) {
    if (error.reason === "stale_revision") return (await catchUp()) && send();
    if (REFUSALS.includes(error.reason)) {
      judged([]);
      return sendOneByOne(error.message);
    }
    const errors = error.reason === "code_taken" ? [{ field: "code", msg: error.message }] : error.errors;
    if (!errors?.length) throw error;
    judged(errors);
    return report("invalid");
  }
  writeLocalCopy();
  judged([]);
  return unsavedParts().length ? send() : report("saved");
}

/** A refusal does not say which change it is about. This finds out, and saves the others. */
async function sendOneByOne(message) {
  const found = [];
  for (const copy of unsavedChanges()) {
    const doc = structuredClone(base.doc);
    copy(draft.doc, doc);
    try {
      await patch(doc);
    } catch (error) {
      if (REFUSALS.includes(error.reason)) found.push(copy);
      else if (!error.errors?.length) throw error; // One that is invalid by itself waits for those that it goes with.
    }
  }
  refused = found.length ? found : unsavedChanges();
  writeLocalCopy();
  report(refused.length ? "refused" : "saved", message);
}

export function takeBackRefused() {
  for (const copy of refused) copy(base.doc, draft.doc);
  emit("replace");
  edited();
  return save();
}

/** Merges the server's draft into this one. False if there are clashes and the person has not chosen. */
async function catchUp() {
  const form = await admin.get(formPath);
  const theirs = docOf(form);
  if (form.revision !== base.revision && !deepEqual(theirs, unconfirmed)) {
    const { clashes } = merge(base.doc, draft.doc, theirs);
    const winner = clashes.length ? await chooseWinner(clashes) : "mine";
    if (!winner) {
      report("clashing");
      return false;
    }
    const { merged } = merge(base.doc, draft.doc, theirs, winner);
    base = { doc: theirs, revision: form.revision };
    adopt(merged);
    toast(gettext("Someone else has edited this form. Their changes are now in your draft."));
  }
  if (form.revision !== base.revision) base = { doc: theirs, revision: form.revision };
  [draft.form, unconfirmed] = [form, undefined];
  return true;
}

function chooseWinner(clashes) {
  const body = el(
    ".stack.tight",
    {},
    el("p", {}, gettext("You have both changed the following. Choose whose changes count there; all other changes of both are kept.")),
    el("ul.bullets", {}, clashes.map((label) => el("li", {}, label || gettext("The form's name, settings or groups")))),
  );
  const actions = [
    { label: gettext("Use theirs"), result: "theirs" },
    { label: gettext("Keep mine"), result: "mine", kind: "primary" },
  ];
  const dialog = openDialog({ title: gettext("Someone else has edited this form"), body, actions });
  dialog.element.focus(); // It may open in the middle of typing, when a space would press a button.
  return dialog.closed;
}
