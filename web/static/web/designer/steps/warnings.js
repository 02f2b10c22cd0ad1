// What the server says of steps before they are in effect: whom they miss, and what their conditions read.

import { debounced } from "../../lib/console/components.js";
import { el, put } from "../../lib/dom.js";
import { draft } from "../draft/state.js";
import { stepsOf } from "../draft/steps.js";
import { following } from "../inputs.js";
import { FORM, problemsOf } from "../problems.js";
import { reachOf, warnings, withoutWarnings } from "../../lib/console/place/reach.js";

/** Only what the warnings depend on, so that a fault in another setting cannot hide them. */
function planned() {
  const { audience, settings: { steps, roster, guardiansFill, lookup, oncePer, schools } } = draft.doc;
  return { audience, settings: { steps, roster, guardiansFill, lookup, ...(oncePer === "school" && { oncePer, schools }) } };
}

/** A condition with a mistake does not fit the published form either, but publishing would not mend it. */
const isFaulty = () => problemsOf(FORM).some(({ path }) => path.startsWith("settings.steps"));

/** A promise of a notice about the steps on screen, or of false. */
export async function stepWarnings() {
  if (!stepsOf(draft.doc).length || draft.doc.settings.anonymous) return false;
  return warnings(await reachOf(planned()).then((reach) => [...reach.stepWarnings, ...(isFaulty() ? [] : reach.untilPublished)], withoutWarnings));
}

export function liveWarnings() {
  const box = el("div", { "aria-live": "polite", hidden: true });
  let judged;
  async function judge() {
    const { revision, version, managers } = draft.form;
    const asked = JSON.stringify([planned(), revision, version, managers, draft.doc.settings.anonymous, isFaulty()]);
    if (asked === judged) return;
    judged = asked;
    const notice = await stepWarnings();
    if (asked === judged) put(box, notice).hidden = !notice;
  }
  judge();
  return following(box, debounced(judge, 400), ["edit", "status", "problems"]);
}
