// The settings that are formulas: a field's result, check and prefill, and the conditions of blocks and options.

import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { replaceField } from "../draft/structure.js";
import { at, inputsFor } from "../inputs.js";
import { labelOf } from "../words.js";
import { formulaEditor } from "./editor.js";
import { checkRecipes, prefillRecipes, resultRecipes } from "./recipes.js";

/** Without a formula, there is no such setting. */
function keep(owner, name, formula, setting = formula) {
  if (formula.trim()) owner[name] = setting;
  else delete owner[name];
}

export function resultEditor({ field, type }) {
  function write(formula, { decimals } = {}) {
    if (decimals === undefined) field.formula = formula;
    else replaceField(field, { decimals, ...field, formula });
  }
  return formulaEditor({ block: field, path: "formula", label: labelOf("formula"), blank: type.start().formula, read: () => field.formula, write, recipes: resultRecipes });
}

export function prefillEditor({ field, type }) {
  if (type.isList || type.formulaType === "opaque") return null;
  const write = (formula) => keep(field, "prefill", formula);
  return formulaEditor({ block: field, path: "prefill", label: labelOf("prefill"), read: () => field.prefill, write, recipes: () => prefillRecipes(field) });
}

export function checkEditor({ field }) {
  // One object throughout, so that the message outlives a formula that is typed anew.
  const check = field.check ?? { formula: "", message: gettext("Please check this answer.") };
  const message = el("div");
  function drawMessage() {
    put(message, inputsFor(check, "check.").text("message", labelOf("message"), { keep: true })).hidden = !field.check;
  }
  function write(formula, made) {
    Object.assign(check, { formula, message: made?.message ?? check.message });
    keep(field, "check", formula, check);
    drawMessage();
  }
  const outcomes = [gettext("accepted"), gettext("refused"), gettext("accepted")];
  const read = () => field.check?.formula;
  const editor = formulaEditor({ block: field, path: "check.formula", label: labelOf("check"), namesSelf: true, read, write, recipes: (entries) => checkRecipes(field, entries), outcomes });
  drawMessage();
  return at("check", el(".control.whole", {}, editor, message, el("p.problem")));
}

/** `owner` is `block`, or one of its options. */
export function conditionFormulaEditor(block, owner, path) {
  const outcomes = [gettext("shown"), gettext("hidden"), gettext("hidden")];
  const write = (formula) => keep(owner, "showIf", formula, { formula });
  return formulaEditor({ block, path: `${path}.formula`, label: labelOf("formula"), read: () => owner.showIf?.formula, write, outcomes });
}
