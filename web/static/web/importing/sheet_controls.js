import { control, select } from "../lib/console/components.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";

/** Which sheet is read, and which row is its header. `onChange` gets the one that was changed. */
export function sheetControls({ sheets, sheet, moreSheets, headerRow }, onChange) {
  const onSheet = ({ target }) => onChange({ sheet: target.value });
  const onRow = ({ target }) => target.reportValidity() && onChange({ sheet, ...(moreSheets && { moreSheets }), headerRow: target.valueAsNumber });
  return el(
    ".row.layout",
    {},
    sheets.length > 1 && control(gettext("Sheet"), select(sheets.map((title) => [title, title]), sheet, { "data-name": "sheet", onchange: onSheet })),
    control(gettext("Header row"), el("input.input", { type: "number", min: 1, required: true, value: headerRow, "data-name": "header", onchange: onRow })),
  );
}
