// One editor per setting of a field. Each is given the field, its type, bound inputs and its path's prefix.

import { button, select } from "../../lib/console/components.js";
import { optionList } from "../../lib/console/options/editor.js";
import { numberedOption, numberFrom, treeFrom, treeText } from "../../lib/console/options/text.js";
import { renderValue } from "../../form/answer.js";
import { isEmpty } from "../../form/values.js";
import { openDialog } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { hasSeats } from "../draft/conversion.js";
import { draft, edited } from "../draft/state.js";
import { panel } from "../inputs.js";
import { DICTIONARY, usesDictionary, valueBox, withItems } from "./value_input.js";

const MB = 1024 * 1024;

function options({ field, type, inputs, prefix }) {
  if (type.tree) {
    const known = field.options;
    const hint = gettext("One choice per line, with > between its levels. You can paste columns from a sheet.");
    return inputs.text("options", gettext("Options"), { rows: 8, wrap: "off", keep: true, hint, show: treeText, read: (text) => treeFrom(text, known) });
  }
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
      // An anonymous form has no seats, but those that it has from before must be within reach.
      const takesSeats = !draft.doc.settings.anonymous || field.options.some((option) => "quota" in option);
      return put(content, optionList(field.options, edited, { seats: hasSeats(type) && !prefix && takesSeats }));
    }
    const items = (await withItems(field)).options;
    const sample = items.slice(0, 8).map(({ label }) => label).join(" · ") + (items.length > 8 ? " …" : "");
    const note = ngettext("%(count)s option, copied in at each publishing.", "%(count)s options, copied in at each publishing.", items.length);
    return usesDictionary(field) && put(content, el(".notice", {}, el("div", {}, el("p", {}, sample), el("p.hint", {}, note))));
  }
  draw();
  return panel(`${prefix}options`, gettext("Options"), sources.length > 0 && source, content);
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
    const chosen = await openDialog({ title: gettext("Default answer"), body: el(".fc-form", {}, box.element), actions }).closed;
    if (chosen) inputs.write("default", chosen.value);
    draw();
  }
  draw();
  return panel(`${prefix}default`, gettext("Default answer"), el(".row", {}, shown, button(gettext("Set a default"), choose, { look: "small" })));
}

const count = (name, label) => ({ type, inputs }) => inputs.number(name, type.labels?.[name] ?? label, { inputmode: "numeric" });

function limit(name, ofNumbers, ofMoments) {
  return ({ type, inputs }) => (type.limit ? inputs.text(name, ofMoments, { type: type.limit }) : inputs.number(name, type.labels?.[name] ?? ofNumbers));
}

function bytesFrom(text) {
  const megabytes = numberFrom(text);
  return typeof megabytes === "number" ? Math.round(megabytes * MB) : megabytes;
}

const endingsFrom = (text) => text.normalize("NFKC").split(/[\s,;、]+/).filter(Boolean).map((ending) => ending.replace(/^\*?[.。]?/, "."));

/** Those that most authors need. */
export const MAIN_SETTINGS = {
  rows: ({ field, prefix }) => panel(`${prefix}rows`, gettext("Rows to judge"), optionList(field.rows, edited)),
  options,
};

export const FURTHER_SETTINGS = {
  minLength: count("minLength", gettext("Fewest characters")),
  maxLength: count("maxLength", gettext("Most characters")),
  min: limit("min", gettext("Lowest value"), gettext("Earliest")),
  max: limit("max", gettext("Highest value"), gettext("Latest")),
  decimals: count("decimals", gettext("Decimal places")),
  unit: ({ inputs }) => inputs.text("unit", gettext("Unit")),
  minItems: count("minItems", gettext("Fewest choices")),
  maxItems: count("maxItems", gettext("Most choices")),
  maxSize: ({ inputs }) =>
    inputs.number("maxSize", gettext("Largest file (MB)"), { read: bytesFrom, show: (bytes) => (bytes / MB ? Number((bytes / MB).toFixed(3)) : bytes) }),
  accept: ({ inputs }) => inputs.text("accept", gettext("File types"), { placeholder: ".pdf .docx", read: endingsFrom, show: (endings) => endings.join(" ") }),
  placeholder: ({ inputs }) => inputs.text("placeholder", gettext("Placeholder")),
  pattern: ({ inputs }) => inputs.text("pattern", gettext("Pattern"), { hint: gettext("A regular expression for the whole text, such as [0-9]{8}.") }),
  default: defaultValue,
  searchable: ({ type, inputs }) =>
    type.operators.length > 0 && inputs.flag("searchable", gettext("Filter and count by it"), { hint: gettext("Earlier answers are included.") }),
  sensitive: ({ inputs }) => inputs.flag("sensitive", gettext("Sensitive"), { hint: gettext("Masked in lists and exports. Revealing it is logged.") }),
};
