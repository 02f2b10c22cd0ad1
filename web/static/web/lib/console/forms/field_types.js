// How each field type is offered and what it starts with. Which settings it has is the server's word.

import { gettext, pgettext } from "../../i18n.js";
import { context } from "../context.js";
import { newOption, numberedOption } from "../options/text.js";
import { randomName } from "../random.js";

const choice = () => ({ searchable: true, options: [1, 2, 3].map(numberedOption) });
const counted = () => ({ searchable: true });
const fileCounts = { maxItems: gettext("Most files") };

function tree() {
  const branch = (number) => ({ ...numberedOption(number), children: [`${number}.1`, `${number}.2`].map(numberedOption) });
  return { searchable: true, options: [1, 2].map(branch) };
}

function matrix() {
  const rows = [1, 2].map((number) => newOption(gettext("Item %(number)s", { number })));
  return { searchable: true, rows, options: [gettext("Good"), gettext("Fair"), gettext("Poor")].map((label) => newOption(label)) };
}

/**
 * start     gives the settings of a new field
 * labels    its own words for settings
 * limit     the input type of `min` and `max`, if they are not numbers
 * scoresOptions  its options can have a `score`
 * operand   the type that a condition's value is entered as, if not its own
 */
export const SECTIONS = [
  {
    title: pgettext("palette", "Choices"),
    types: {
      radio: { label: gettext("Single choice"), icon: "radio_button_checked", start: choice, scoresOptions: true },
      multiselect: { label: gettext("Multiple choice"), icon: "check_box", start: choice, scoresOptions: true },
      select: { label: gettext("Drop-down"), icon: "arrow_drop_down_circle", start: choice, scoresOptions: true },
      switch: { label: gettext("Yes or no"), icon: "toggle_on", start: counted },
      rating: { label: gettext("Rating"), icon: "star", start: counted, labels: { max: gettext("Stars (2 to 10)") }, operand: "number" },
      ranking: { label: gettext("Ranking"), icon: "format_list_numbered", start: choice, labels: { maxItems: gettext("Rank only the top") } },
      cascade: { label: gettext("Cascade"), icon: "account_tree", start: tree, tree: true },
      matrix: { label: gettext("Matrix"), icon: "grid_on", start: matrix, scoresOptions: true },
    },
  },
  {
    title: pgettext("palette", "Text and numbers"),
    types: {
      text: { label: gettext("Short text"), icon: "short_text" },
      textarea: { label: gettext("Long text"), icon: "notes", operand: "text" },
      number: { label: pgettext("field type", "Number"), icon: "tag", start: counted },
      date: { label: pgettext("field type", "Date"), icon: "calendar_today", start: counted, limit: "date" },
      time: { label: pgettext("field type", "Time"), icon: "schedule", limit: "time" },
      datetime: { label: gettext("Date and time"), icon: "calendar_clock", limit: "datetime-local" },
      computed: { label: pgettext("field type", "Calculation"), icon: "calculate", start: () => ({ searchable: true, formula: "0" }) },
    },
  },
  {
    title: pgettext("palette", "People"),
    types: {
      phone: { label: pgettext("field type", "Phone"), icon: "call" },
      email: { label: pgettext("field type", "E-mail"), icon: "mail" },
      idcard: { label: pgettext("field type", "ID number"), icon: "id_card", start: () => ({ sensitive: true }) },
      person: { label: pgettext("field type", "Person"), icon: "person_search", labels: { maxItems: gettext("Most people") } },
    },
  },
  {
    title: pgettext("palette", "Files and layout"),
    types: {
      image: { label: pgettext("field type", "Picture"), icon: "image", labels: fileCounts },
      upload: { label: pgettext("field type", "File"), icon: "attach_file", labels: fileCounts },
      signature: { label: pgettext("field type", "Signature"), icon: "draw" },
      table: {
        label: pgettext("field type", "Table"),
        icon: "table_rows",
        start: () => ({ columns: [newColumn("text")] }),
        labels: { minItems: gettext("Fewest rows"), maxItems: gettext("Most rows") },
      },
      note: { label: pgettext("field type", "Note"), icon: "info", labels: { label: gettext("Heading"), help: gettext("Text to read") } },
    },
  },
];

export const TYPES = Object.fromEntries(
  SECTIONS.flatMap(({ types }) => Object.entries(types)).map(([name, type]) => [name, { ...type, ...context.types[name] }]),
);

export const newField = (type) => ({ key: randomName(`${type}_`), type, label: TYPES[type].label, ...TYPES[type].start?.() });

/** What only a field of the form itself can have. */
export const NOT_IN_COLUMNS = ["searchable", "sensitive", "showIf", "prefill", "readOnly", "check", "correct", "points"];

export function newColumn(type) {
  const column = newField(type);
  for (const name of NOT_IN_COLUMNS) delete column[name];
  return column;
}
