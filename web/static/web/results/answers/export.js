// The export dialog: what is filtered, as a sheet or as a zip with the attachments.

import { checkbox, control, icon, select, tabs } from "../../lib/console/components.js";
import { admin, mayOn } from "../../lib/console/context.js";
import { ask } from "../../lib/console/input_dialog.js";
import { ApiError } from "../../lib/api.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { criteria, isFiltered } from "../url_state.js";
import { columnPicker } from "./column_picker.js";

const ticked = (box) => Boolean(box) && box.querySelector("input").checked;

/** Which columns name the folders and the files of the zip. */
function naming(columns) {
  const choices = columns.filter((column) => !column.files).map(({ key, name }) => [key, name]);
  const has = (key) => (choices.some(([one]) => one === key) ? key : "");
  const choice = (value) => select([["", "—"], ...choices], value, { onchange: showExample });
  const [folders, names] = [[choice(columns.some(({ key, standard }) => key === "$school" && standard) ? "$school" : ""), choice("")], [choice(has("$subject") || "$answerNo"), choice("")]];
  const picked = (selects) => selects.filter((one) => one.value);
  const keys = (selects) => [...new Set(picked(selects).map((one) => one.value))];
  const example = el("p.hint");

  function showExample() {
    const labels = (selects) => picked(selects).map((one) => one.selectedOptions[0].text);
    const file = [...(picked(names).length ? labels(names) : [gettext("Answer number")]), columns.find((column) => column.files).name].join("-");
    put(example, gettext("For example: %(path)s", { path: `${[...labels(folders), file].join("/")}.jpg` }));
  }

  showExample();
  const controls = [control(gettext("Folder"), folders[0]), control(gettext("Subfolder"), folders[1]), control(gettext("File name"), names[0]), control(gettext("Followed by"), names[1])];
  return {
    element: el(".stack.tight", { hidden: true }, el(".pair", {}, controls), example),
    chosen: () => ({ folderBy: keys(folders), nameBy: keys(names).length ? keys(names) : undefined }),
  };
}

export async function exportAnswers(form, tableKeys) {
  const columns = await admin.get("data/export/columns", { formUuid: form.formUuid });
  const standard = columns.filter((column) => column.standard).map(({ key }) => key);
  const entries = columns.map(({ key, name, removed }) => ({ key, label: name, note: removed && gettext("No longer asked") }));
  const list = columnPicker(entries, standard, [[gettext("Standard"), standard], [gettext("As in the table"), ["$answerNo", ...tableKeys]]]);
  const zip = columns.some((column) => column.files) && naming(columns);
  const reveal = columns.some((column) => column.sensitive) && mayOn(form, "reveal") && checkbox(gettext("Include sensitive values in full (this is logged)"));
  const formats = [["xlsx", "Excel"], ["csv", "CSV"], zip && ["zip", gettext("Excel and attachments (zip)")]].filter(Boolean);
  let format = "xlsx";

  const lacks = el(".stack.tight", { role: "status" });

  function showLeftOut() {
    const chosen = new Set(list.chosen());
    const omissions = columns.flatMap(({ key, leftOut }) => (chosen.has(key) ? leftOut : []));
    const sentences = omissions.filter((one) => one.format === format && one.reveal === ticked(reveal)).map(({ msg }) => el("p", {}, msg));
    put(lacks, sentences.length > 0 && el(".notice.warn", {}, icon("info"), el(".stack.tight", {}, sentences)));
  }

  function chooseFormat(chosen) {
    format = chosen;
    if (zip) zip.element.hidden = format !== "zip";
  }

  function submit() {
    const chosen = list.chosen();
    if (!chosen.length) throw new ApiError({ msg: gettext("Choose at least one column.") });
    const body = { ...criteria(), columns: chosen, reveal: ticked(reveal) };
    if (format !== "zip") return admin.download("POST", "data/export", { body: { ...body, format } });
    return admin.download("POST", "data/export/attachments", { body: { ...body, ...zip.chosen() } });
  }

  const what = isFiltered() ? gettext("Exports every answer that matches the filters, on all pages.") : gettext("Exports every answer that you may see.");
  const formatTabs = el(".row", {}, tabs(gettext("File format"), formats, format, chooseFormat));
  // Every choice here is made by a click, also from the keyboard.
  const intro = el(".stack", { onclick: showLeftOut }, el("p.hint", {}, what), formatTabs, reveal, lacks, zip?.element, list.element);
  showLeftOut();
  return ask({ title: gettext("Export answers"), intro, action: gettext("Download"), submit, wide: true });
}
