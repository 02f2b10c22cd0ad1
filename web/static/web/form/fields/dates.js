import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { READINGS } from "../logic/evaluation.js";
import { register } from "../renderers.js";

const show = (field, value) => value.replace("T", " ");

/** An older iPhone shows minutes, and adds the seconds and milliseconds of the moment when its picker opened. */
const tidy = (picked) => picked.replace(/:\d\d\.\d+$/, "");

function hint(field) {
  const [min, max] = [field.min, field.max].map((limit) => limit && show(field, limit));
  if (min && max) return gettext("From %(min)s to %(max)s.", { min, max });
  if (min) return gettext("%(min)s or later.", { min });
  return max ? gettext("%(max)s or earlier.", { max }) : "";
}

/** `last` keeps a browser from taking years of six digits. */
function dateRenderer(type, last) {
  return {
    show,
    hint,
    tidy,
    control({ field, value = "", change, attributes }) {
      const input = el("input.fc-input", { ...attributes, type, min: field.min, max: field.max || last, value });
      // Some phones' pickers send only one of the two.
      for (const name of ["input", "change"]) input.addEventListener(name, () => change(input.value));
      function problem(current) {
        if (input.validity.badInput) return gettext("Fill in every part, or clear them all.");
        const isAfter = (one, other) => Boolean(one && other) && READINGS.clock(one) > READINGS.clock(other);
        return isAfter(field.min, current) || isAfter(current, field.max) ? hint(field) : "";
      }
      return { element: input, problem };
    },
  };
}

const date = dateRenderer("date", "9999-12-31");
const datetime = dateRenderer("datetime-local", "9999-12-31T23:59");
const time = dateRenderer("time");

register({ date, datetime, time });
