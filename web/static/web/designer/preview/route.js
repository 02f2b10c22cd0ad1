// The way that the answer in the preview would take through the steps. The server works it out.

import { debounced } from "../../lib/console/components.js";
import { admin } from "../../lib/console/context.js";
import { ApiError } from "../../lib/api.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { draft } from "../draft/state.js";
import { stepsOf } from "../draft/steps.js";
import { following } from "../inputs.js";
import { foresee } from "../problems.js";
import { pupil, tried } from "./trial.js";

const activeSteps = () => (draft.doc.settings.anonymous || draft.doc.settings.lookup ? [] : stepsOf(draft.doc));

/** A promise of the indexes of the skipped steps, or of nothing if the draft has problems. */
async function skippedBy(trial) {
  let [skipped, errors] = [[], []];
  try {
    if (trial.settings.steps.some((step) => "if" in step)) skipped = (await admin.post("forms/try", trial)).skippedSteps;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    [skipped, errors] = [undefined, error.errors];
  }
  foresee(trial, errors);
  return skipped;
}

function inWords(steps, skipped) {
  if (!skipped) return el("span", {}, "…");
  const taken = steps.filter((_, index) => !skipped.includes(index)).map(({ name }) => name);
  const others = skipped.map((index) => steps[index].name).join(" · ");
  return [
    el("strong", {}, taken.join(" → ") || gettext("No step is needed, so it is approved at once.")),
    others && el("span.hint", {}, gettext("Skipped: %(names)s", { names: others })),
  ];
}

export function sampleRoute() {
  const way = el("output");
  const box = el(".sample-route", { hidden: true }, el("span.hint", {}, gettext("This answer would go to:")), way);
  let asked;

  async function draw() {
    const steps = activeSteps();
    box.hidden = !steps.length;
    const question = JSON.stringify({ groups: draft.doc.groups, settings: { steps }, values: tried.shown, ...pupil });
    if (question === asked) return;
    asked = question;
    const trial = JSON.parse(question);
    const skipped = await skippedBy(trial);
    if (question === asked) put(way, inWords(trial.settings.steps, skipped));
  }

  const drawSoon = debounced(draw, 300);
  drawSoon();
  return following(box, drawSoon, ["edit", "tried"]);
}
