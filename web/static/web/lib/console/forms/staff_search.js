// Finding a member of staff by name.

import { api } from "../../api.js";
import { dropSecondTap } from "../../dialog.js";
import { el, put } from "../../dom.js";
import { gettext } from "../../i18n.js";
import { control, debounced, icon, loadInto } from "../components.js";
import { context } from "../context.js";

const TYPING_PAUSE_MS = 250;

/** `words` are { add, nobody }: the box's label, and what it says when it finds no one. */
export function staffSearch(onPick, isTaken, words) {
  const found = el(".found-staff", { "aria-live": "polite" });
  const input = el("input.input", { type: "search", autocomplete: "off", placeholder: gettext("Type a name") });

  function match(person) {
    function onclick() {
      input.value = "";
      put(found);
      onPick(person);
      dropSecondTap(); // Something else is under the finger now.
    }
    const taken = isTaken(person.userId);
    const note = taken ? gettext("Already in the list") : context.schId === 0 ? person.className : person.number;
    return el("button", { type: "button", disabled: taken, onclick }, icon("person_add"), person.name, el("span.hint", {}, note));
  }

  async function matches() {
    const keyword = input.value.trim();
    if (!keyword) return null;
    const { items } = await api.get("people", { keyword, staff: true, schId: context.schId });
    return items.length ? items.map(match) : el("p.hint", {}, words.nobody);
  }

  input.addEventListener("input", debounced(() => loadInto(found, matches), TYPING_PAUSE_MS));
  return el(".stack.tight", {}, control(words.add, input), found);
}
