// What can be imported, by the API's `kind`, and where each import leads.

import { gettext, pgettext } from "../lib/i18n.js";

export const HOME = "/admin/import";

export const addressOf = (query) => `${HOME}?${new URLSearchParams(query)}`;

const answersOf = (form) => [gettext("See the answers"), `/admin/data?${new URLSearchParams({ form })}`];

/**
 * parameter   names its target in this page's address
 * outcome     the label and address of the page that shows what came in
 */
export const IMPORTERS = {
  people: {
    label: pgettext("import", "People"),
    symbol: "group",
    purpose: gettext("Pupils, teachers and parents, with their classes."),
    advice: gettext("People are found by their number, and nobody is added twice. You see who is affected before anything changes."),
    outcome: () => [gettext("See the people"), "/admin/identity/membership/"],
  },
  answers: {
    label: pgettext("import", "Answers"),
    symbol: "table",
    purpose: gettext("Rows of a sheet, as answers to a published form."),
    advice: gettext("You are the submitter. A column may say whom each answer is about. The same file twice adds nothing."),
    parameter: "form",
    outcome: answersOf,
  },
  update: {
    label: pgettext("import", "Corrections"),
    symbol: "edit",
    purpose: gettext("A corrected sheet, to change answers that are already there."),
    advice: gettext("Export the answers, correct the cells and import that file. Where each person has one answer, a sheet with their numbers or names will do. You see every change first."),
    parameter: "form",
    outcome: answersOf,
  },
  prefill: {
    label: pgettext("import", "Prefilled details"),
    symbol: "contact_page",
    purpose: gettext("What the school already knows, for each family to check."),
    advice: gettext("One row for each person, with their number or name. Their form starts with its values, which only they, their guardians and staff who handle their answers see. A row is no answer, and a new one replaces it."),
    parameter: "form",
    outcome: (form) => [gettext("See the progress"), `/admin/data/progress?${new URLSearchParams({ form })}`],
  },
  dictionary: {
    label: pgettext("import", "Dictionary items"),
    symbol: "menu_book",
    purpose: gettext("A list of options, for a new dictionary or one that you have."),
    advice: gettext("New values are added and known ones get the sheet's label. None is removed. For levels, add a column Parent, or columns Level 1, Level 2 and so on."),
    parameter: "dict",
    outcome: (code) => [gettext("See the dictionary"), `/admin/dicts?${new URLSearchParams({ code })}`],
  },
  form: {
    label: pgettext("import", "A form"),
    symbol: "edit_document",
    purpose: gettext("A draft from a table that you keep, or from an XLSForm."),
    advice: gettext("Each column of a table becomes a question. An XLSForm from ODK or KoboToolbox keeps its questions, groups and conditions."),
  },
  marks: {
    label: pgettext("import", "Marks for families"),
    symbol: "grading",
    purpose: gettext("Your sheet of marks, fees or placements. Each family looks up only its own child's row."),
    advice: gettext("One row for each pupil, with a name or a student number. A title above it and averages below it can stay."),
  },
};

/** Where to choose another file for the same thing. */
export const startOf = ({ kind, target }) => addressOf({ kind, ...(target && { [IMPORTERS[kind].parameter]: target }) });
