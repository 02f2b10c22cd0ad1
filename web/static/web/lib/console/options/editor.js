// The editor of a list of options, for a field and for a dictionary. It draws one page of them at a time.

import { el, put } from "../../dom.js";
import { gettext, ngettext, pgettext } from "../../i18n.js";
import { matching } from "../../search.js";
import { button, checkbox, iconButton } from "../components.js";
import { draggable, dropTarget, grip } from "../drag_and_drop.js";
import { askForLines } from "./lines_dialog.js";
import { linesOf, numberedOption, numberFrom, optionsFrom, repeatsWarning, rewordings } from "./text.js";

const PAGE_SIZE = 50;

/**
 * Changes `options` in place and calls `onChange(input)`. It keeps whatever else an option holds.
 *   seats, disabling    an option can have a quota; can be disabled
 *   column              { heading, cell(option, number) } for one more column
 *   mayRemove(option)   a promise of whether to go on
 *   editText(options)   a promise of those that replace them, or of undefined
 */
export function optionList(options, onChange, { seats = false, showValues = false, disabling = options.some((option) => option.disabled), column, mayRemove, editText = askForLines } = {}) {
  const shown = { value: showValues, quota: seats && options.some((option) => "quota" in option) };
  const searchLabel = gettext("Find an option");
  const search = el("input.input", { type: "search", placeholder: searchLabel, "aria-label": searchLabel, oninput: () => turnTo(0) });
  const rows = el(".option-rows");
  const pager = el(".row");
  const rowOf = new Map();
  const repeats = el("p.notice.warn", { role: "status" });
  let page = 0;

  function warnOfRepeats() {
    const warning = repeatsWarning(options);
    put(repeats, warning).hidden = !warning;
  }

  function changed(input) {
    warnOfRepeats();
    onChange(input);
  }

  /** After a removal, the next number may be one that an option still has. */
  function nextOption(number = options.length + 1) {
    const option = numberedOption(number);
    return options.some(({ label }) => label === option.label) ? nextOption(number + 1) : option;
  }

  function turnTo(number) {
    const found = search.value ? matching(options, search.value) : options;
    const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
    page = Math.max(0, Math.min(number, pages - 1));
    rowOf.clear();
    const heading = el(".option-row.hint", { "aria-hidden": true }, el("span.label-cell", {}, gettext("Shown as")), shown.value && el("span.value-cell", {}, gettext("Stored as")), shown.quota && el("span.quota-cell", {}, gettext("Seats")), disabling && el("span.tick-cell", {}, pgettext("option", "Disabled")), column?.heading);
    put(rows, (shown.value || shown.quota || disabling) && options.length > 0 && heading, found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(row));
    search.hidden = pager.hidden = options.length <= PAGE_SIZE && !search.value;
    put(count, ngettext("%(count)s option", "%(count)s options", found.length), ` · ${page + 1} / ${pages}`);
  }

  /** Draws the page that holds `option`, and puts the focus on that part of its row. */
  function settle(option, part = ".label-cell") {
    search.value = "";
    turnTo(Math.floor(options.indexOf(option) / PAGE_SIZE));
    const target = rowOf.get(option)?.querySelector(part) ?? add;
    target.focus();
    target.select?.();
    changed();
  }

  function insert(index, added, replacing = 0) {
    const rest = options.splice(index).slice(replacing);
    for (const option of [...added, ...rest]) options.push(option);
    settle(added.at(-1) ?? options[index] ?? options.at(-1));
  }

  function move(option, index) {
    options.splice(options.indexOf(option), 1);
    options.splice(Math.max(index, 0), 0, option);
    settle(option, ".grip");
  }

  function row(option) {
    const index = () => options.indexOf(option);
    const number = index() + 1;
    function cell(name, label, read, attributes) {
      const input = el(`input.input.${name}-cell`, { "aria-label": label, value: option[name] ?? "", ...attributes });
      input.addEventListener("input", () => {
        option[name] = read(input.value);
        if (option[name] === undefined) delete option[name];
        changed(input);
      });
      return input;
    }
    function onkeydown(event) {
      if (event.key === "Enter" && !event.isComposing) insert(index() + 1, [nextOption()]);
    }
    function onpaste(event) {
      const text = event.clipboardData.getData("text/plain");
      if (linesOf(text).length < 2) return;
      event.preventDefault();
      const { selectionStart, selectionEnd, value } = event.target;
      const replacing = selectionEnd - selectionStart === value.length ? 1 : 0;
      const replaced = replacing ? [option] : [];
      // Like typing over it, this leaves the option its seats and the options under it.
      const { missing, labels, reworded } = rewordings(text, replaced);
      if ((missing.length || (replacing && option.children)) && !reworded.size) reworded.set(labels[0], option);
      insert(index() + 1 - replacing, optionsFrom(text, replaced, reworded), replacing);
    }
    function onchange({ target }) {
      if (target.checked) option.disabled = true;
      else delete option.disabled;
      changed();
    }
    async function remove() {
      if (!mayRemove || (await mayRemove(option))) insert(index(), [], 1);
    }
    const handle = grip(gettext("Move option %(number)s", { number }), (direction) => move(option, index() + direction));
    const element = el(
      ".option-row",
      {},
      draggable(handle, options, (place) => move(option, place > index() ? place - 1 : place)),
      cell("label", gettext("Option %(number)s", { number }), String, { onkeydown, onpaste }),
      shown.value && cell("value", gettext("Stored value of option %(number)s", { number }), String),
      shown.quota && cell("quota", gettext("Seats of option %(number)s", { number }), numberFrom, { inputmode: "numeric", placeholder: gettext("No limit") }),
      disabling && el("label.tick-cell", {}, el("input", { type: "checkbox", checked: Boolean(option.disabled), "aria-label": gettext("Disable option %(number)s", { number }), onchange })),
      column && column.cell(option, number),
      iconButton("close", gettext("Remove option %(number)s", { number }), remove),
    );
    rowOf.set(option, element);
    return dropTarget(element, options, (after) => index() + Number(after));
  }

  async function editAsText() {
    const edited = await editText(options);
    if (!edited) return;
    insert(0, edited, options.length);
    settle(options[0]);
  }

  function toggle(name, label) {
    function onchange(event) {
      shown[name] = event.target.checked;
      if (seats && !shown.quota) for (const option of options) delete option.quota;
      turnTo(page);
      changed();
    }
    return checkbox(label, { checked: shown[name], onchange });
  }

  const count = el("span.hint.push", { role: "status" });
  const add = button(gettext("Add an option"), () => insert(options.length, [nextOption()]), { look: "small", symbol: "add" });
  put(pager, search, count, iconButton("chevron_left", gettext("Previous page"), () => turnTo(page - 1)), iconButton("chevron_right", gettext("Next page"), () => turnTo(page + 1)));
  turnTo(0);
  warnOfRepeats();
  return el(
    ".stack.tight",
    {},
    pager,
    rows,
    repeats,
    el(
      ".row",
      {},
      add,
      button(gettext("Edit as text"), editAsText, { look: "small", symbol: "content_paste" }),
      el(".row.spaced.push.hint", {}, seats && toggle("quota", gettext("Limit seats")), toggle("value", gettext("Show stored values"))),
    ),
  );
}
