import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";
import { own } from "../values.js";
import { isOffered, labelOf, oneOf, radioGroup } from "./choices.js";

const starsOf = (field) => field.max || 5;
const score = (field, value) => `${value} / ${starsOf(field)}`;

const rating = {
  grouped: true,
  show: score,
  decimals: 0,
  fit: (field, value) => (value <= starsOf(field) ? value : undefined),
  control(slot) {
    const options = Array.from({ length: starsOf(slot.field) }, (_, index) => ({ value: index + 1 }));
    const star = ({ value }, input) =>
      el("label.fc-star", {}, el("input", { ...input, "aria-label": score(slot.field, value) }), el("span"));
    const light = (value = 0) =>
      element.querySelectorAll(".fc-star").forEach((one, index) => one.classList.toggle("fc-lit", index < value));
    function change(value) {
      light(value);
      slot.change(value);
    }
    const element = radioGroup({ ...slot, change }, options, star);
    light(slot.value);
    return { element };
  },
};

/** A row at a time, since a grid does not fit a phone. */
const matrix = {
  grouped: true,
  show(field, value) {
    const rows = field.rows.filter((row) => own(value, row.value));
    const line = (row) => el("li", {}, el("span", {}, row.label), el("span", {}, labelOf(field.options, value[row.value])));
    return el("ul.fc-pairs", {}, rows.map(line));
  },
  fit(field, value) {
    const kept = {};
    for (const [row, option] of Object.entries(value)) {
      if (isOffered(field.rows, row) && isOffered(field.options, option)) kept[row] = option;
    }
    return kept;
  },
  control({ field, value = {}, change, attributes }) {
    const chosen = { ...value };
    const isOpen = (row) => !own(chosen, row.value);

    function line(row, index) {
      const id = `${attributes.id}-${index}`;
      function take(option) {
        if (option) chosen[row.value] = option;
        else delete chosen[row.value];
        element.removeAttribute("data-invalid");
        change({ ...chosen });
      }
      const slot = { field, value: own(chosen, row.value), change: take, attributes: { id, "aria-labelledby": `${id}-label` } };
      const element = el(".fc-matrix-row", {}, el("p", { id: `${id}-label` }, row.label), oneOf(slot, field.options));
      return element;
    }

    const lines = field.rows.map(line);
    function problem() {
      const open = field.required ? lines.filter((_, index) => isOpen(field.rows[index])) : [];
      for (const element of open) element.setAttribute("data-invalid", "");
      return open.length ? gettext("Please answer every row.") : "";
    }
    return { element: el("div", { ...attributes, role: "group" }, lines), problem };
  },
};

register({ matrix, rating });
