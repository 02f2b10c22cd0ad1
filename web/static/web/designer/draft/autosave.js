// When the draft is saved, and what the page can say about it. sync.js does the saving.

import { debounced } from "../../lib/console/components.js";
import { admin, context } from "../../lib/console/context.js";
import { ApiError, callQueue } from "../../lib/api.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { chooseWinner } from "../clashes.js";
import { isIdle, wouldDisturb } from "../in_use.js";
import { expectProblems, incompleteInputs } from "../problems.js";
import { docOf } from "./diff.js";
import { localCopies } from "./local_copies.js";
import { adopt, draft, edited, emit, on, takeIn } from "./state.js";
import { DraftSync } from "./sync.js";

const PAUSE_MS = 700;
const RETRY_MS = 5000;

export const formPath = `forms/${context.formUuid}`;

/**
 * state      "saved", "saving", "waiting", "incomplete", "invalid", "clashing", "refused" or "failed"
 * message    why it has failed, or else the refusal
 * refusal    why the server does not take the settings
 * waiting    the settings that wait to be applied, as { name, from, to }
 * hasNews    whether a colleague's changes wait to be shown
 * isKept     whether this browser holds what is not saved
 */
export const saving = { state: "saved", message: "", refusal: "", waiting: [], hasNews: false, isKept: true };

const copies = localCopies(`designer:${context.userId}:${context.formUuid}`);
const enqueue = callQueue();
let sync;
let isOpen = true;

function changed() {
  const state = incompleteInputs().length && !sync.trouble ? "incomplete" : sync.state;
  const { trouble, refusal, waiting, hasNews } = sync;
  Object.assign(saving, { state, message: trouble?.message || refusal, refusal, waiting, hasNews, isKept: copies.keep(sync.localCopy, isOpen) });
  emit("status");
}

function show(doc, source) {
  takeIn(doc);
  toast(source === "colleague" ? gettext("Someone else has edited this form. Their changes are now in your draft.") : gettext("Your unsaved changes from last time are back."));
}

export async function startSaving(form) {
  const api = { get: () => admin.get(formPath), patch: (body) => admin.patch(formPath, body) };
  draft.form = form;
  sync = new DraftSync(draft, api, { isIdle, wouldDisturb, show, chooseWinner, expectProblems, changed }, form.editable ? await copies.left() : []);
  adopt(docOf(form));
  on("edit", () => {
    changed();
    saveSoon();
  });
  on("problems", changed);
  if (sync.left.length) save();

  window.addEventListener("online", saveQuietly);
  window.addEventListener("focus", () => inTurn(() => sync.save({ look: true })));
  document.addEventListener("visibilitychange", () => document.hidden && saving.state === "saving" && saveQuietly());
  // Not on leaving the control: a press must not have the page move under it.
  for (const type of ["click", "keyup"]) document.addEventListener(type, () => saving.hasNews && inTurn(() => sync.takeIn()));
  window.addEventListener("pagehide", () => {
    isOpen = false;
    changed();
  });
  window.addEventListener("pageshow", () => {
    isOpen = true;
    changed();
  });
}

/** One call to the server at a time. Gives whether everything is saved. */
function inTurn(work) {
  return enqueue(async () => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      sync.failed(error.message);
      if (error.status === 0 || error.status >= 500) retrySoon();
    }
    return saving.state === "saved";
  });
}

const saveQuietly = () => inTurn(() => sync.save());
const saveSoon = debounced(saveQuietly, PAUSE_MS);
const retrySoon = debounced(saveQuietly, RETRY_MS);

/** For a button: a colleague's changes are shown at once, and a clash is put to the author. */
export const save = () => inTurn(() => sync.save({ asked: true }));
/** As `save`, and takes in what others have done even if there is nothing to save. */
export const refresh = () => inTurn(() => sync.save({ asked: true, look: true }));
/** `changes` are those of `saving.waiting` that the author has seen. */
export const applySettings = (changes) => inTurn(() => sync.save({ asked: true, apply: changes }));

export function takeBackSettings({ onlyRefused = false } = {}) {
  draft.doc.settings = sync.takenBack(onlyRefused);
  emit("replace");
  edited();
  return save();
}
