// A dictionary's items, one level at a time. Each row leads to the items below it.

import { button, icon } from "../lib/console/components.js";
import { ask } from "../lib/console/input_dialog.js";
import { optionList } from "../lib/console/options/editor.js";
import { confirm } from "../lib/dialog.js";
import { el, put } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { countOf } from "./item_text.js";
import { textBox } from "./text_box.js";

const MOST_LEVELS = 5;

/** The labels down to the item that a problem's path names, such as items[0].children[2].value. */
export function placeOf(path, items) {
  let level = items;
  const names = [...path.matchAll(/\[(\d+)\]/g)].map(([, index]) => {
    const item = level[index];
    level = item?.children ?? [];
    return item?.label.trim() || gettext("Option %(number)s", { number: Number(index) + 1 });
  });
  return names.join(" > ");
}

/** Changes `items` in place and calls `onChange`. */
export function levelEditor(items, onChange) {
  const element = el(".stack.tight");

  function show(path) {
    const parent = path.at(-1);
    const level = parent ? (parent.children ?? []) : items;
    function changed() {
      if (parent && level.length) parent.children = level;
      else if (parent) delete parent.children;
      onChange();
    }
    const below = (item, number) =>
      button([item.children?.length || gettext("Add"), icon("chevron_right")], () => open([...path, item]), { look: "small below-cell", "aria-label": gettext("Options under option %(number)s", { number }) });
    const column = path.length + 1 < MOST_LEVELS && { heading: el("span.below-cell", {}, gettext("Next level")), cell: below };
    const isOff = path.some(({ disabled }) => disabled);
    put(
      element,
      parent && trail(path),
      isOff && el("p.notice.warn", {}, gettext("An option above these is disabled, so none of them can be chosen.")),
      optionList(level, changed, { showValues: matchMedia("(min-width: 600px)").matches, disabling: true, column, mayRemove, editText }),
    );
  }

  function open(path) {
    show(path);
    element.querySelector(".trail strong, .grip")?.focus();
  }

  function trail(path) {
    const step = (label, depth) => [button(label, () => open(path.slice(0, depth)), { look: "small quiet" }), icon("chevron_right")];
    const above = [gettext("First level"), ...path.slice(0, -1).map(({ label }) => label)];
    return el("nav.row.trail", { "aria-label": gettext("Levels") }, above.map(step), el("strong", { tabindex: -1 }, path.at(-1).label));
  }

  function mayRemove({ label, children = [] }) {
    const title = ngettext("Remove “%(label)s” and the option under it?", "Remove “%(label)s” and the %(count)s options under it?", countOf(children), { label });
    return !children.length || confirm({ title, action: gettext("Remove"), danger: true });
  }

  function editText(level) {
    const box = textBox(level);
    return ask({ title: gettext("Edit as text"), controls: { text: box.element }, action: gettext("Use these"), submit: box.items });
  }

  show([]);
  return element;
}
