// A published form's settings hold at once, so they are applied only after a look at what changes.

import { context } from "../../lib/console/context.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { applySettings, refresh, saving, takeBackSettings } from "../draft/autosave.js";
import { draft } from "../draft/state.js";
import { stepWarnings } from "../steps/warnings.js";
import { comparison, ERASURE_WARNING, inWords, labelOf } from "../words.js";
import { rosterWarnings } from "./roster.js";

function warningOf({ name, to }) {
  // Swedish writes a time as ISO does, and a setting's time is the school's.
  const now = new Date().toLocaleString("sv", { timeZone: context.timeZone }).replace(" ", "T");
  const warning = to && {
    closesAt: () => to <= now && gettext("That time has passed, so the form closes at once."),
    opensAt: () => to > now && (draft.doc.settings.lookup ? gettext("Nobody can look up a row until then.") : gettext("Nobody can fill the form until then.")),
    lookup: () => gettext("Nobody can fill the form any more, and families read their rows only while it is open."),
    retentionDays: () => ERASURE_WARNING,
  }[name]?.();
  return warning && el("p.notice.warn", {}, warning);
}

function stepsRemark(readAlike) {
  const why = readAlike && gettext("They read the same, but a condition is written differently, as when a question has a new key.");
  return el("p.hint", {}, why && [why, " "], gettext("Once applied, they hold for new requests. Those already sent keep their steps."));
}

async function entry(change) {
  const [from, to] = await Promise.all([inWords(change.name, change.from, {}, draft.form), inWords(change.name, change.to, {}, draft.doc)]);
  return comparison(labelOf(change.name), [gettext("Until now"), from], [gettext("From now on"), to], change.name === "steps" ? stepsRemark(from === to) : warningOf(change));
}

/** Has the author apply or discard the settings that wait. Gives whether nothing is left for them to decide. */
export async function settleSettings() {
  await refresh();
  if (saving.state === "clashing") return false;
  if (!saving.waiting.length) return true;
  const changes = structuredClone(saving.waiting);
  const movesRequests = changes.some(({ name }) => ["steps", "roster", "guardiansFill"].includes(name));
  const [entries, ...warnings] = await Promise.all([Promise.all(changes.map(entry)), rosterWarnings(draft.doc.settings), movesRequests && stepWarnings()]);
  const body = el(".stack", {}, el("p", {}, gettext("The form is published, so these take effect at once.")), el("ul.comparisons", {}, entries), warnings);
  const actions = [
    { label: gettext("Cancel") },
    { label: gettext("Discard them"), result: "discard" },
    { label: pgettext("settings", "Apply"), result: "apply", kind: "primary" },
  ];
  const choice = await openDialog({ title: gettext("Apply the new settings?"), body, actions }).closed;
  if (choice === "discard") await takeBackSettings();
  if (choice === "apply") {
    await applySettings(changes);
    if (!saving.waiting.length) toast(gettext("The new settings are in effect."));
  }
  return !saving.waiting.length;
}
