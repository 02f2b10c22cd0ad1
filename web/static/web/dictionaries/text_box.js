// The box that a dictionary's items are typed or pasted into. It says how it reads them before they are used.

import { checkbox, control } from "../lib/console/components.js";
import { el, put } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { countOf, depthOf, hasLevels, itemsFrom, itemText, seemsToHaveLevels } from "./item_text.js";

export function sizeOf(items) {
  const count = ngettext("%(count)s option", "%(count)s options", countOf(items));
  return hasLevels(items) ? `${count} · ${ngettext("%(count)s level", "%(count)s levels", depthOf(items))}` : count;
}

/** Gives { element, items() }. Those of `known` that are still in the text keep their values. */
export function textBox(known = []) {
  const text = el("textarea.input", { rows: 10, wrap: "off", value: itemText(known), oninput: follow });
  const levels = checkbox(gettext("The lines have levels, such as Grade 1 > Class 2"), { checked: hasLevels(known), onchange: decide });
  const tick = levels.querySelector("input");
  const reading = el("p.hint", { role: "status" });
  const items = () => itemsFrom(text.value, known, tick.checked);
  let isDecided = tick.checked || seemsToHaveLevels(text.value);

  function decide() {
    isDecided = true;
    follow();
  }

  function follow() {
    if (!isDecided) tick.checked = seemsToHaveLevels(text.value);
    const columns = tick.checked ? gettext("Each column from a sheet is a level.") : gettext("A second column from a sheet gives the stored values.");
    put(reading, `${sizeOf(items())} · ${columns}`);
  }

  const element = control(gettext("One option per line"), text, gettext("Paste from a sheet if you like. Write (disabled) after an option that can no longer be chosen."));
  element.append(levels, reading);
  follow();
  return { element, items };
}
