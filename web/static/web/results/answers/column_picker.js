import { badge, button, checkbox } from "../../lib/console/components.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";

/** Columns, each { key, label, note? }, to tick. `presets` are [label, keys] pairs. */
export function columnPicker(columns, ticked, presets) {
  const boxes = columns.map(({ label, note }) => checkbox([el("span.truncated", { title: label }, label), note && badge(note)]));
  const inputs = boxes.map((box) => box.querySelector("input"));

  function tick(keys) {
    const wanted = new Set(keys);
    inputs.forEach((input, index) => (input.checked = wanted.has(columns[index].key)));
  }

  const shortcuts = [...presets, [gettext("Select all"), columns.map(({ key }) => key)], [gettext("Select none"), []]];
  tick(ticked);
  return {
    element: el(
      ".stack.tight",
      { role: "group", "aria-label": gettext("Columns") },
      el(".row", {}, shortcuts.map(([label, keys]) => button(label, () => tick(keys), { look: "small" }))),
      el(".checklist", {}, boxes),
    ),
    chosen: () => columns.filter((column, index) => inputs[index].checked).map(({ key }) => key),
  };
}
