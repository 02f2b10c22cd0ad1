import { el, put, set } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";
import { isOffered, labelOf, MOST_IN_LIST, optionList } from "./choices.js";

const placesOf = (field) => Math.min(field.maxItems || Infinity, field.options.length);
const hint = (field) => gettext("Tap %(count)s in order, the best first. Tap one again to take it back.", { count: placesOf(field) });

function show(field, value) {
  return el("ol", {}, value.map((one, index) => el("li", {}, `${index + 1}. ${labelOf(field.options, one)}`)));
}

/** By tapping, not dragging, which fights with scrolling on a phone and needs a pointer. */
const ranking = {
  grouped: true,
  hint,
  show,
  fit: (field, value) => value.filter((one) => isOffered(field.options, one)).slice(0, placesOf(field)),
  control({ field, value = [], change, attributes }) {
    const buttons = new Map();
    const summary = el("div", { hidden: field.options.length <= MOST_IN_LIST }, show(field, value));
    let order = value;

    function mark(button, option) {
      const place = order.indexOf(option) + 1;
      put(button.firstChild, place || null);
      set(button, "aria-pressed", place > 0);
      button.disabled = !place && order.length >= placesOf(field);
    }

    function row(option) {
      function onclick() {
        order = order.includes(option.value) ? order.filter((one) => one !== option.value) : [...order, option.value];
        buttons.forEach(mark);
        put(summary, show(field, order));
        change(order);
      }
      const button = el("button.fc-option", { type: "button", onclick }, el("span.fc-place"), el("span.fc-option-label", {}, option.label));
      buttons.set(option.value, button);
      mark(button, option.value);
      return button;
    }

    return {
      element: el("div", { ...attributes, role: "group" }, summary, optionList(field.options, row)),
      problem: () => (order.length && order.length < placesOf(field) ? gettext("Please rank %(count)s.", { count: placesOf(field) }) : ""),
    };
  },
};

register({ ranking });
