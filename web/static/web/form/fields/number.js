import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";

const EXACT_DIGITS = 15;
const NUMERAL = /^[+-]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?$/;

/** As typed on any keyboard, full-width too. What is no exact number stays text, so that a draft keeps it. */
export function parseNumber(typed) {
  const numeral = typed.normalize("NFKC").replace("。", ".").replace("−", "-").trim();
  if (!numeral) return undefined;
  if (!NUMERAL.test(numeral) || !/\d/.test(numeral)) return typed;
  const digits = numeral.replace(/(\.\d*?)0+$/, "$1").replace(/\D/g, "").replace(/^0+/, "");
  return digits.length > EXACT_DIGITS ? typed : Number(numeral.replace(/,/g, ""));
}

function rangeHint({ min, max }) {
  const given = (limit) => limit !== undefined && limit !== null;
  if (given(min) && given(max)) return gettext("From %(min)s to %(max)s.", { min, max });
  if (given(min)) return gettext("%(min)s or more.", { min });
  return given(max) ? gettext("%(max)s or less.", { max }) : "";
}

const number = {
  show: (field, value) => [value, field.unit].filter((part) => part || part === 0).join(" "),
  hint: rangeHint,
  decimals: 6,
  control({ field, value = "", change, attributes }) {
    // Not type=number, which hides a mistyped value from us and changes with the mouse wheel.
    const input = el("input.fc-input", {
      ...attributes,
      type: "text",
      inputmode: field.decimals === 0 ? "numeric" : "decimal",
      value,
      placeholder: field.placeholder,
      oninput: () => change(parseNumber(input.value)),
    });
    function negate() {
      input.value = input.value.startsWith("-") ? input.value.slice(1) : `-${input.value}`;
      change(parseNumber(input.value));
      input.focus();
    }
    const sign = { type: "button", "aria-label": gettext("Change the sign"), onclick: negate };
    return {
      element: el(
        ".fc-inline",
        {},
        !(field.min >= 0) && el("button.fc-button.fc-sign", sign, "±"),
        input,
        field.unit && el("span.fc-unit", {}, field.unit),
      ),
      problem(current) {
        if (typeof current === "string") return gettext("Enter a number, of at most 15 digits.");
        return current < field.min || current > field.max ? rangeHint(field) : "";
      },
    };
  },
};

register({ number });
