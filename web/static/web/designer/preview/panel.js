// The live preview: the fill page's renderer in a frame as narrow as a phone.

import { control, debounced } from "../../lib/console/components.js";
import { context } from "../../lib/console/context.js";
import { fieldsOf } from "../../form/values.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { formulasOf } from "../draft/formulas.js";
import { draft, emit, on } from "../draft/state.js";
import { stepsOf } from "../draft/steps.js";
import { isGroup } from "../draft/structure.js";
import { facts as factNames } from "../formulas/vocabulary.js";
import { withHtml } from "../markdown/html.js";
import { withItems } from "../questions/value_input.js";
import { sampleRoute } from "./route.js";
import { pupil, servedLogic, tried } from "./trial.js";

/** Inputs for the made-up pupil's grade and class. `follow(groups, steps, facts)` shows those that a formula names. */
function pupilInputs(changed) {
  const parts = Object.entries({ grade: "subjectGrade", class: "subjectClass" }).map(([fact, name]) => {
    function oninput() {
      pupil[name] = input.value.trim();
      changed();
    }
    const input = el("input.input", { maxlength: 100, oninput });
    return { fact, name, input, box: Object.assign(control(factNames()[`$${fact}`], input), { hidden: true }) };
  });
  function follow(groups, steps, facts = {}) {
    const formulas = [...groups, ...fieldsOf(groups), ...steps].flatMap(formulasOf).map(({ holder, name }) => holder[name]);
    for (const { fact, name, input, box } of parts) {
      box.hidden = !formulas.some((formula) => formula.includes(`$${fact}`));
      input.placeholder = facts[fact] ?? "";
      if (input !== document.activeElement) input.value = pupil[name] ?? "";
    }
  }
  return { element: el(".sample-pupil", {}, parts.map(({ box }) => box)), follow };
}

/**
 * Gives { element, show(definition, written, keyToReveal) }. The conditions and formulas that work in it are those
 * of the groups in `written`, which the server has accepted. `answers` keeps what the author tries out.
 */
function phone(answers) {
  const isDraft = answers === tried; // A version has no steps of its own.
  const frame = el("iframe", { src: "/admin/forms/preview", title: gettext("Preview") });
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  let latest;
  let trial = { groups: [] };
  const inputs = pupilInputs(debounced(() => (show(...latest), emit("tried")), 200));

  // The frame's own window goes with it, and so does this listener.
  loaded.then(() =>
    frame.contentWindow.addEventListener("tried", ({ detail }) => {
      Object.assign(answers, structuredClone(detail));
      emit("tried");
    }),
  );

  async function show(definition, written, key) {
    const turn = (latest = [definition, written]);
    const reply = await servedLogic(written);
    if (turn !== latest) return;
    trial = reply ?? trial;
    inputs.follow(written, isDraft ? stepsOf(draft.doc) : [], trial.facts);
    const results = new Map(fieldsOf(trial.groups).map((field) => [field.key, field]));
    async function servedField(field) {
      const { resultType = "number", afterSending, decimals } = results.get(field.key) ?? field;
      return { ...(await withItems(field)), prefill: undefined, ...("formula" in field && { resultType, afterSending, decimals }) };
    }
    const served = async (group) => ({ ...group, fields: await Promise.all(group.fields.map(servedField)) });
    const [groups] = await Promise.all([Promise.all(definition.groups.map(served)), loaded]);
    const schema = await withHtml({ ...definition, groups });
    const { logic = definition.logic, facts, start } = trial;
    if (turn === latest) frame.contentWindow?.postMessage({ schema: { ...schema, logic, facts, start }, written, pupil, schId: context.schId, typed: answers.typed, key }, location.origin);
  }

  return { element: [el(".phone", {}, frame), inputs.element, isDraft && sampleRoute()], show };
}

export function previewDialog(title, definition, written, answers = { typed: {} }) {
  const { element, show } = phone(answers);
  openDialog({ title, body: element });
  show(definition, written);
}

export const previewDraft = () => previewDialog(gettext("Preview"), draft.doc, draft.form.groups, tried);

export function livePreview() {
  const { element, show } = phone(tried);
  let revision;
  const follow = debounced(() => show(draft.doc, draft.form.groups, draft.selected && (isGroup(draft.selected) ? draft.selected.fields[0] : draft.selected)?.key), 200);
  on("edit", follow);
  on("arrange", follow);
  on("status", () => revision !== (revision = draft.form.revision) && follow());
  return el("section.preview", { "aria-label": gettext("Preview") }, element, el("p.hint", {}, gettext("Try it out. Nothing here is saved.")));
}
