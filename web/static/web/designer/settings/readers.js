// The settings' card on who can see the answers.

import { linkButton, loadInto } from "../../lib/console/components.js";
import { mayOn } from "../../lib/console/context.js";
import { sharingPath } from "../../lib/console/forms/actions.js";
import { fetchReaders, readersNotices } from "../../lib/console/place/readers.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { draft, emit, on } from "../draft/state.js";

const note = el(".stack.tight", { "aria-live": "polite" });
/** The form that the note was last drawn for. */
let described;

/** Asks the server about the saved draft. */
export async function describeReaders() {
  draft.readers = await fetchReaders();
  emit("readers");
  return readersNotices(draft.readers);
}

function redraw() {
  described = draft.form;
  loadInto(note, describeReaders);
}

on("status", () => note.isConnected && draft.form !== described && redraw());

export function readersCard(...settings) {
  const share = mayOn(draft.form, "share") && linkButton(gettext("Share with colleagues"), sharingPath(draft.form, "read"), { symbol: "group_add", look: "push" });
  redraw();
  return el("section.card.stack", {}, el(".row", {}, el("h2.heading", {}, gettext("Who can see this")), share), note, settings);
}
