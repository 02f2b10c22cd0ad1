// "Who can see this", in the server's own words, and the shares that change it.

import { button, icon, loadInto } from "../../lib/console/components.js";
import { admin, mayOn } from "../../lib/console/context.js";
import { mayCreate } from "../../lib/console/forms/create.js";
import { openShares } from "../../lib/console/forms/shares.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { formPath, save } from "../draft/autosave.js";
import { draft, emit, on } from "../draft/state.js";

const note = el(".stack.tight", { "aria-live": "polite" });
/** The form that the note was last drawn for. */
let described;

/** Asks the server about the saved draft. */
export async function describeReaders() {
  draft.readers = await admin.get(`${formPath}/readers`);
  emit("readers");
  const { readers, guessable } = draft.readers;
  return [
    el("p.notice.info.readers", {}, icon("visibility"), el("span", {}, readers)),
    guessable && el("p.notice.warn", {}, gettext("Fewer than 5 people are asked, so it may be guessed who gave which answer, though the form is anonymous.")),
  ];
}

function redraw() {
  described = draft.form;
  loadInto(note, describeReaders);
}

on("status", () => note.isConnected && draft.form !== described && redraw());

export function readersCard(...settings) {
  const share = mayOn(draft.form, "share") && button(gettext("Share with colleagues"), shareForm, { symbol: "group_add", look: "push" });
  redraw();
  return el("section.card.stack", {}, el(".row", {}, el("h2.heading", {}, gettext("Who can see this")), share), note, settings);
}

export async function shareForm() {
  await save(); // Afterwards I may no longer be allowed to.
  if (!(await openShares(draft.form))) return;
  const form = await admin.get(formPath).catch((error) => {
    if (![403, 404].includes(error.status)) throw error;
  });
  if (!form) return location.assign(mayCreate ? "/admin/forms" : "/");
  if (String(form.abilities) !== String(draft.form.abilities)) return location.reload();
  draft.form = form;
  emit("status");
}
