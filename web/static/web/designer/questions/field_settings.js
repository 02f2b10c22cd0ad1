// One editor per setting of a field. Each is given the field, its type, bound inputs and its path's prefix.

import { button, select } from "../../lib/console/components.js";
import { optionList } from "../../lib/console/options/editor.js";
import { linesOf, numberedOption, numberFrom, treeFrom, treeText } from "../../lib/console/options/text.js";
import { renderValue } from "../../form/answer.js";
import { isEmpty } from "../../form/values.js";
import { openDialog } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { hasSeats } from "../draft/conversion.js";
import { optionKeeper } from "../draft/option_settings.js";
import { draft, edited } from "../draft/state.js";
import { renameKey } from "../draft/structure.js";
import { checkEditor, prefillEditor, resultEditor } from "../formulas/settings.js";
import { inputsFor, panel } from "../inputs.js";
import { labelOf } from "../words.js";
import { DICTIONARY, usesDictionary, valueBox, withItems } from "./value_input.js";

const MB = 1024 * 1024;

function treeBox(field) {
  const known = field.options;
  function oninput() {
    field.options = treeFrom(lines.value, known);
    edited(lines);
  }
  const lines = el("textarea.input", { rows: 8, wrap: "off", value: treeText(known), "aria-label": labelOf("options"), oninput });
  return el(".stack.tight", {}, lines, el("p.hint", {}, gettext("One choice per line, with > between its levels. You can paste columns from a sheet.")));
}

function options({ field, type, prefix }) {
  const content = el("div");
  const sources = draft.choices.dicts.map(({ code, name }) => [DICTIONARY + code, gettext("Dictionary: %(name)s", { name })]);
  const source = select([["", gettext("Write them here")], ...sources], usesDictionary(field) ? field.options : "", {
    class: "source",
    "aria-label": gettext("Where the options come from"),
    async onchange() {
      // Leaving a dictionary keeps its items, so that earlier answers still mean the same options.
      field.options = source.value || structuredClone((await withItems(field)).options);
      if (!field.options.length) field.options = [numberedOption(1)];
      edited();
      draw();
    },
  });
  async function draw() {
    if (!usesDictionary(field)) {
      if (type.tree) return put(content, treeBox(field));
      // An anonymous form has no seats, but those that it has from before must be within reach.
      const takesSeats = !draft.doc.settings.anonymous || field.options.some((option) => "quota" in option);
      const keep = optionKeeper(field);
      return put(content, optionList(field.options, (input) => (keep(), edited(input)), { seats: hasSeats(type) && !prefix && takesSeats }));
    }
    const items = (await withItems(field)).options;
    const lines = linesOf(treeText(items));
    const sample = lines.slice(0, 8).join(" · ") + (lines.length > 8 ? " …" : "");
    const note = ngettext("%(count)s option, copied in at each publishing.", "%(count)s options, copied in at each publishing.", lines.length);
    const isCut = !type.tree && draft.choices.dicts.some(({ code, hasLevels }) => hasLevels && DICTIONARY + code === field.options);
    const advice = isCut && el("p.hint", {}, gettext("This is the dictionary's first level. A cascade offers all of its levels."));
    return usesDictionary(field) && put(content, el(".notice", {}, el("div", {}, el("p", {}, sample), el("p.hint", {}, note), advice)));
  }
  draw();
  return panel(`${prefix}options`, labelOf("options"), sources.length > 0 && source, content);
}

function defaultValue({ field, type, inputs, prefix }) {
  if (type.identifies) return null;
  const shown = el(".fc-form");
  const draw = async () => put(shown, isEmpty(field.default) ? el("span.hint", {}, gettext("None")) : renderValue(await withItems(field), field.default));
  async function choose() {
    const box = valueBox(await withItems(field), field.default);
    const actions = [
      { label: gettext("No default"), result: {} },
      { label: gettext("Save"), kind: "primary", run: () => box.check() && { value: box.value() } },
    ];
    const chosen = await openDialog({ title: labelOf("default"), body: el(".fc-form", {}, box.element), actions }).closed;
    if (chosen) inputs.write("default", chosen.value);
    draw();
  }
  draw();
  return panel(`${prefix}default`, labelOf("default"), el(".row", {}, shown, button(gettext("Set a default"), choose, { look: "small" })));
}

export function keyControl(field, prefix, table) {
  const hint = draft.form.version ? gettext("For other systems. With a new key, earlier answers stay under the old one.") : gettext("The name that other systems read it by.");
  const store = (key) => renameKey(field, key, table);
  return inputsFor(field, prefix).text("key", labelOf("key"), { hint, keep: true, spellcheck: "false", read: (key) => key.trim(), store });
}

const text = (name, more) => ({ field, inputs }) => inputs.text(name, labelOf(name, field), more);
const number = (name, more) => ({ field, inputs }) => inputs.number(name, labelOf(name, field), more);
const count = (name) => number(name, { inputmode: "numeric" });
const limit = (name) => (about) => (about.type.limit ? text(name, { type: about.type.limit }) : number(name))(about);

function bytesFrom(typed) {
  const megabytes = numberFrom(typed);
  return typeof megabytes === "number" ? Math.round(megabytes * MB) : megabytes;
}

const endingsFrom = (typed) => typed.normalize("NFKC").split(/[\s,;、]+/).filter(Boolean).map((ending) => ending.replace(/^\*?[.。]?/, "."));

/** Those that most authors need. */
export const MAIN_SETTINGS = {
  formula: resultEditor,
  staffOnly: ({ inputs }) => inputs.flag("staffOnly", labelOf("staffOnly"), { hint: gettext("Pupils and parents see neither the result nor how it is worked out.") }),
  rows: ({ field, prefix }) => panel(`${prefix}rows`, labelOf("rows"), optionList(field.rows, edited)),
  options,
};

export const FURTHER_SETTINGS = {
  check: checkEditor,
  prefill: prefillEditor,
  readOnly: ({ inputs }) => inputs.flag("readOnly", labelOf("readOnly"), { hint: gettext("It keeps its prefilled value or its default. To prefill it from a sheet, publish the form and import the sheet.") }),
  minLength: count("minLength"),
  maxLength: count("maxLength"),
  min: limit("min"),
  max: limit("max"),
  decimals: count("decimals"),
  unit: text("unit"),
  minItems: count("minItems"),
  maxItems: count("maxItems"),
  maxSize: number("maxSize", { read: bytesFrom, show: (bytes) => (bytes / MB ? Number((bytes / MB).toFixed(3)) : bytes) }),
  accept: text("accept", { placeholder: ".pdf .docx", read: endingsFrom, show: (endings) => endings.join(" ") }),
  placeholder: text("placeholder"),
  pattern: text("pattern", { hint: gettext("A regular expression for the whole text, such as [0-9]{8}.") }),
  default: defaultValue,
  searchable: ({ type, inputs }) => type.operators.length > 0 && inputs.flag("searchable", labelOf("searchable"), { hint: gettext("Earlier answers are included.") }),
  sensitive: ({ inputs }) => inputs.flag("sensitive", labelOf("sensitive"), { hint: gettext("Masked in lists and exports. Revealing it is logged.") }),
};
