// The preview: what each column of the sheet will be read as.

import { button, checkbox, select, table } from "../../lib/console/components.js";
import { ApiError } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { causeOf } from "../files.js";
import { sheetControls } from "../sheet_controls.js";
import { columnName, notice, samples, scroller, stepHeading } from "../steps.js";

export function columnMapping(job, acts) {
  const { columns, targets, problems, sheets, sheet } = job.preview;
  const choices = [["", gettext("Do not import")], ...targets.map(({ key, label, required }) => [key, required ? `${label} *` : label])];
  const used = columns.filter((column) => column.heading || column.samples.length || column.key);
  const unread = used.filter(({ key }) => !key).length;
  let keys = columns.map(({ key }) => key);
  const more = new Set(job.preview.moreSheets);

  /** A refused change is taken back, so that the page shows what the server will do. */
  async function rematch(change) {
    try {
      await acts.post("match", change);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(causeOf(error), "error");
      acts.showColumns(job);
    }
  }

  function row(column) {
    function onchange({ target: { value } }) {
      keys = keys.map((key, index) => (columns[index] === column ? value || null : key));
      rematch({ columns: keys });
    }
    const attributes = { "data-name": column.letter, "aria-label": `${column.letter} ${column.heading}`, class: !column.key && "unread", onchange };
    return [columnName(column), samples(column.samples), select(choices, column.key ?? "", attributes)];
  }

  function otherSheet(name, index) {
    function onchange({ target }) {
      more[target.checked ? "add" : "delete"](name);
      rematch({ moreSheets: sheets.filter((each) => more.has(each)), columns: keys });
    }
    return name !== sheet && checkbox(name, { checked: more.has(name), "data-name": `sheet-${index}`, onchange });
  }

  const title = gettext("Match the columns");
  return el(
    ".card.stack",
    {},
    el(
      ".row",
      {},
      el(".stack.tight", {}, stepHeading(job.fileName), el("p.hint", {}, ngettext("%(count)s row below the header.", "%(count)s rows below the header.", job.rows))),
      el(".push", {}, sheetControls(job.preview, rematch)),
    ),
    sheets.length > 1 && el("fieldset.other-sheets", {}, el("legend", {}, gettext("Read these sheets too")), el(".row", {}, sheets.map(otherSheet))),
    scroller(title, table([gettext("Column in your sheet"), gettext("First values"), gettext("Import as")], used.map(row))),
    problems.length > 0 && el("div", { role: "alert" }, notice("bad", problems.map((text) => el("p", {}, text)))),
    unread > 0 && notice("warn", ngettext("%(count)s column will not be imported.", "%(count)s columns will not be imported.", unread)),
    el(
      ".row",
      {},
      button(gettext("Choose another file"), acts.discard),
      button(gettext("Check the rows"), () => acts.post("check"), { look: "primary push", disabled: problems.length > 0 }),
    ),
  );
}
