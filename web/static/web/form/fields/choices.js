import { el, put } from "../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { matching } from "../../lib/search.js";
import { pick, pickerButton, searchableList } from "../picker.js";
import { register } from "../renderers.js";
import { own } from "../values.js";

const MOST_IN_DROP_DOWN = 30;
export const MOST_IN_LIST = 60;

export function labelOf(options, value) {
  const option = options.find((one) => one.value === value);
  return option ? option.label : value;
}

export const isOffered = (options, value) => options.some((option) => option.value === value);

/** The options with what is left of their seats. One that is chosen already can stay chosen. */
function withSeats(field, context, chosen) {
  const seats = own(context.seatsLeft, field.key);
  if (!seats) return field.options;
  return field.options.map((option) => {
    const left = own(seats, option.value);
    if (left === undefined) return option;
    const note = left > 0 ? ngettext("%(count)s seat left", "%(count)s seats left", left) : pgettext("seats", "Full");
    return { ...option, note, disabled: left <= 0 && !chosen.includes(option.value) };
  });
}

function optionRow(option, input) {
  return el(
    "label.fc-option",
    {},
    el("input", { ...input, disabled: Boolean(option.disabled) }),
    el("span.fc-option-label", {}, option.label),
    option.note && el("span.fc-option-note", {}, option.note),
  );
}

export function optionList(options, row) {
  if (options.length <= MOST_IN_LIST) return el(".fc-options", {}, options.map(row));
  return searchableList({ find: (keyword) => matching(options, keyword), row });
}

/** Radio buttons. Those of an optional field can be cleared again. */
export function radioGroup({ field, value, change, attributes }, options, row = optionRow) {
  const clear = el("button.fc-button.fc-plain.fc-clear", { type: "button" }, gettext("Clear the choice"));
  const radioOf = (option) =>
    row(option, { type: "radio", name: attributes.id, checked: option.value === value, onchange: () => take(option.value) });
  const group = el(".fc-options", { ...attributes, role: "radiogroup" }, options.map(radioOf));

  function take(chosen) {
    clear.hidden = field.required || chosen === undefined;
    change(chosen);
  }

  clear.hidden = field.required || value === undefined;
  clear.addEventListener("click", () => {
    for (const input of group.querySelectorAll("input")) input.checked = false;
    take(undefined);
    group.querySelector("input").focus();
  });
  return el(".fc-clearable", {}, group, clear);
}

/** The device's own drop-down for a short list, and a search for a long one. */
export function dropDown({ field, value, change, attributes }, options) {
  if (options.length > MOST_IN_DROP_DOWN) {
    const choose = () => pick({ title: field.label, find: (keyword) => matching(options, keyword) });
    const onPick = (option) => change(option && option.value);
    return pickerButton({ field, attributes, label: labelOf(options, value), choose, onPick });
  }
  const item = (option) =>
    el("option", { value: option.value, disabled: Boolean(option.disabled) }, option.label, option.note && ` · ${option.note}`);
  const input = el(
    "select.fc-input.fc-drop",
    { ...attributes, value: value || "", onchange: () => change(input.value) },
    el("option", { value: "" }, field.placeholder || gettext("Choose")),
    options.map(item),
  );
  return input;
}

/** Radio buttons, unless there are too many to list. */
export function oneOf(slot, options) {
  return options.length > MOST_IN_LIST ? dropDown(slot, options) : radioGroup(slot, options);
}

const single = {
  show: (field, value) => labelOf(field.options, value),
  fit: (field, value) => (isOffered(field.options, value) ? value : undefined),
};

const select = {
  ...single,
  control: (slot) => ({ element: dropDown(slot, withSeats(slot.field, slot.context, [slot.value])) }),
};

const radio = {
  ...single,
  grouped: true,
  control: (slot) => ({ element: oneOf(slot, withSeats(slot.field, slot.context, [slot.value])) }),
};

/** Two buttons, not a toggle: "no" and "not answered" are different things. */
const yesNo = {
  grouped: true,
  show: (field, value) => (value ? gettext("Yes") : gettext("No")),
  control(slot) {
    const options = [true, false].map((value) => ({ value, label: yesNo.show(slot.field, value) }));
    return { element: radioGroup(slot, options) };
  },
};

function countHint({ minItems: min, maxItems: max }) {
  if (min && min === max) return gettext("Choose %(count)s.", { count: min });
  if (min && max) return gettext("Choose %(min)s to %(max)s.", { min, max });
  if (min) return gettext("Choose at least %(min)s.", { min });
  return max ? gettext("Choose at most %(max)s.", { max }) : "";
}

const multiselect = {
  grouped: true,
  hint: countHint,
  fit: (field, value) => value.filter((one) => isOffered(field.options, one)),
  show(field, value) {
    const chosen = new Set(value);
    const options = field.options.filter((option) => chosen.has(option.value));
    return el("ul.fc-tags", {}, options.map((option) => el("li", {}, option.label)));
  },
  control({ field, value = [], change, attributes, context }) {
    const chosen = new Set(value);
    const current = () => field.options.map((option) => option.value).filter((one) => chosen.has(one));
    // A search hides what was ticked before, so a long list repeats it.
    const summary = field.options.length > MOST_IN_LIST && el("div", {}, multiselect.show(field, value));

    function row(option) {
      function onchange(event) {
        if (event.target.checked) chosen.add(option.value);
        else chosen.delete(option.value);
        if (summary) put(summary, multiselect.show(field, current()));
        change(current());
      }
      return optionRow(option, { type: "checkbox", checked: chosen.has(option.value), onchange });
    }

    return {
      element: el("div", { ...attributes, role: "group" }, summary, optionList(withSeats(field, context, value), row)),
      problem: () => (chosen.size && (chosen.size < field.minItems || chosen.size > field.maxItems) ? countHint(field) : ""),
    };
  },
};

register({ multiselect, radio, select, switch: yesNo });
