// /admin/dicts: the dictionaries on the left, and the one that the address names on the right.

import { badge, button, control, emptyState, linkButton, loadInto } from "../lib/console/components.js";
import { admin, app, pageActions } from "../lib/console/context.js";
import { ask } from "../lib/console/input_dialog.js";
import { randomName } from "../lib/console/random.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { matching } from "../lib/search.js";
import { dictionaryEditor } from "./editor.js";
import { itemText } from "./item_text.js";
import { sizeOf, textBox } from "./text_box.js";

const addressOf = (code) => `/admin/dicts?code=${code}`;

/** After a lost reply, the code is taken by this very dictionary. */
async function store(wanted) {
  try {
    return await admin.post("dicts", wanted);
  } catch (error) {
    const stored = error.reason === "code_taken" && (await admin.get(`dicts/${wanted.code}`));
    if (stored && stored.name === wanted.name && itemText(stored.items) === itemText(wanted.items)) return stored;
    throw error;
  }
}

async function create() {
  const name = el("input.input");
  const code = el("input.input", { value: randomName("dict-") });
  const items = textBox();
  const created = await ask({
    title: gettext("New dictionary"),
    controls: {
      name: control(gettext("Name"), name),
      code: control(gettext("Code"), code, gettext("Letters, digits, - and _. It cannot change later.")),
      items: items.element,
    },
    action: gettext("Create"),
    submit: () => store({ name: name.value.trim(), code: code.value.trim(), items: items.items() }),
  });
  if (created) location.assign(addressOf(created.code));
}

const newButton = () => button(gettext("New dictionary"), create, { look: "primary", symbol: "add" });

function index(dictionaries, current) {
  const label = gettext("Search by name or code");
  const search = el("input.input", { type: "search", placeholder: label, "aria-label": label, oninput: draw });
  const links = el(".stack.tight");
  const link = ({ dictionary: { code, name, items, schId } }) =>
    el(
      "a.tile",
      { href: addressOf(code), "aria-current": code === current?.code ? "page" : null },
      el("span", {}, el("strong", {}, name), el("span.hint", {}, `${code} · ${sizeOf(items)}`)),
      schId === 0 && badge(gettext("Platform"), "info"),
    );
  function draw() {
    const found = matching(dictionaries.map((dictionary) => ({ dictionary, label: `${dictionary.name} ${dictionary.code}` })), search.value);
    put(links, found.length ? found.map(link) : el("p.hint", {}, gettext("Nothing matches. Try fewer characters.")));
  }
  draw();
  return { element: el("nav.stack.tight", { "aria-label": gettext("Dictionaries") }, search, links), draw };
}

put(pageActions, linkButton(gettext("Import from a sheet"), "/admin/import?kind=dictionary", { symbol: "upload" }), newButton());
loadInto(app, async () => {
  const { items } = await admin.get("dicts");
  if (!items.length) {
    return emptyState("menu_book", gettext("No dictionaries yet"), gettext("A dictionary is a list of options, such as grades or campuses, that you keep once for many forms."), newButton());
  }
  const code = new URLSearchParams(location.search).get("code") ?? items[0].code;
  const current = items.find((dictionary) => dictionary.code === code);
  const { element, draw } = index(items, current);
  const missing = emptyState("search", gettext("This dictionary does not exist"), gettext("Choose one from the list."));
  return el(".dictionaries", {}, element, current ? dictionaryEditor(current, draw) : missing);
});
