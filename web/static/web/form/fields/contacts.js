import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";

const show = (field, value) => value;

/** Without the spaces that people type and paste, and in ASCII even from a Chinese keyboard. */
const plain = (typed) => typed.normalize("NFKC").replace(/[\s\u200b-\u200f\u202a-\u202e]/g, "");

function plainInput({ field, value = "", change, attributes }, keyboard, tidy = plain) {
  const settings = { type: "text", autocapitalize: "off", spellcheck: "false", placeholder: field.placeholder, ...keyboard };
  const input = el("input.fc-input", { ...attributes, ...settings, value, oninput: () => change(tidy(input.value)) });
  return input;
}

const phone = {
  show,
  control: (slot) => ({ element: plainInput(slot, { type: "tel" }) }),
};

const email = {
  show,
  control: (slot) => ({ element: plainInput(slot, { inputmode: "email" }, (typed) => plain(typed).replace(/。/g, ".")) }),
};

const idcard = {
  show,
  control(slot) {
    const input = plainInput(slot, { inputmode: "numeric" }, (typed) => plain(typed).toUpperCase());
    // The number pad lacks the one letter that may end the number.
    const letter = el("button.fc-button.fc-letter", { type: "button", hidden: true, "aria-label": gettext("End with X") }, "X");
    input.addEventListener("input", () => (letter.hidden = !/^\d{17}$/.test(plain(input.value))));
    letter.addEventListener("click", () => {
      input.value += "X";
      input.dispatchEvent(new Event("input"));
      input.focus();
    });
    return { element: el(".fc-inline", {}, input, letter) };
  },
};

register({ email, idcard, phone });
