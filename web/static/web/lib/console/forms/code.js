// A new form's code. The server makes it, unless an app expects a certain one.

import { el } from "../../dom.js";
import { gettext } from "../../i18n.js";
import { control } from "../components.js";
import { ownClassesOnly } from "./audience.js";

/** Folded away. Its `chosen()` gives what was typed, or undefined. A class form's code is always made. */
export function codeControl() {
  const input = el("input.input", { maxlength: 49, "data-name": "code" });
  const box = control(gettext("Code"), input, gettext("Only if an app needs a certain one; left empty, it is made for you. Letters, digits, - and _."));
  const folded = el("details.more", { hidden: ownClassesOnly }, el("summary", {}, gettext("Advanced")), box);
  return Object.assign(folded, { chosen: () => input.value.trim() || undefined });
}
