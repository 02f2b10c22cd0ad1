import { icon } from "../../lib/console/components.js";
import { draggable } from "../../lib/console/drag_and_drop.js";
import { newField, SECTIONS, TYPES } from "../../lib/console/forms/field_types.js";
import { el, set } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { draft, on } from "../draft/state.js";
import { addField } from "../draft/structure.js";
import { focusEditor } from "./canvas.js";

function entry(name) {
  const type = TYPES[name];
  const ruledOut = () => Boolean(type.identifies && draft.doc.settings.anonymous);
  function add(place) {
    if (ruledOut()) return toast(gettext("An anonymous form cannot ask for files or people."));
    addField(newField(name), place);
    return focusEditor();
  }
  const element = el("button.palette-entry", { type: "button", onclick: () => add() }, icon(type.icon), type.label);
  on("edit", () => set(element, "aria-disabled", ruledOut()));
  return draggable(element, "field", add);
}

export const palette = el(
  "section.palette",
  { "aria-label": gettext("Add a question") },
  SECTIONS.map(({ title, types }) => [el("h2.hint", {}, title), el("div", {}, Object.keys(types).map(entry))]),
);
