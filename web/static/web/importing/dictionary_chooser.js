import { control, icon } from "../lib/console/components.js";
import { admin, context } from "../lib/console/context.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { HOME, startOf } from "./importers.js";

export async function chooseDictionary() {
  const { items } = await admin.get("dicts");
  const own = items.filter(({ schId }) => schId === context.schId);
  const tile = ({ code, name }) => el("a.tile", { href: startOf({ kind: "dictionary", target: code }) }, icon("menu_book"), el("span", {}, el("strong", {}, name), el("span.hint", {}, code)));
  const code = el("input.input", { name: "dict", required: true, maxlength: 64, pattern: "[A-Za-z0-9_\\-]+", autocomplete: "off" });
  return [
    own.length > 0 && [el("h2.heading", {}, gettext("Add to a dictionary")), el(".tiles", {}, own.map(tile))],
    el(
      "form.card.stack.narrow-card",
      { action: HOME },
      el("h2.heading", {}, gettext("Make a new dictionary")),
      el("input", { type: "hidden", name: "kind", value: "dictionary" }),
      control(gettext("Its code"), code, gettext("Letters, digits, - and _, such as clubs.")),
      el(".row", {}, el("button.btn.primary", {}, gettext("Go on"))),
    ),
  ];
}
