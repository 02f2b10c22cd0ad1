import { emptyState, guarded, icon } from "../lib/console/components.js";
import { app, context } from "../lib/console/context.js";
import { api } from "../lib/api.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { matching } from "../lib/search.js";

const MOST_SHOWN = 200;

const schools = context.schools.map((school) => ({ ...school, label: `${school.name} ${school.id}` }));
const label = gettext("Search by name or id");
const search = el("input.input", { type: "search", placeholder: label, "aria-label": label, oninput: draw });
const results = el("div");

function tile({ id, name }) {
  async function choose() {
    await api.post("me/school", { schId: id });
    location.assign("/admin/");
  }
  const note = id === 0 ? gettext("What is made here is offered to every school.") : gettext("School %(id)s", { id });
  return el(
    "button.tile",
    { type: "button", "aria-current": id === context.schId || null, onclick: guarded(choose) },
    icon(id === 0 ? "public" : "school"),
    el("span", {}, el("strong", {}, name), el("span.hint", {}, note)),
  );
}

function draw() {
  const keyword = search.value.normalize("NFKC").trim();
  const found = matching(schools, keyword).slice(0, MOST_SHOWN);
  const id = /^\d{1,15}$/.test(keyword) && Number(keyword);
  if (context.takesAnyId && id && !found.some((school) => school.id === id)) {
    found.unshift({ id, name: gettext("Go to the school with this id") });
  }
  const nothing = emptyState("search", gettext("Nothing matches"), gettext("Try fewer characters."));
  put(results, found.length ? el(".tiles", {}, found.map(tile)) : nothing);
}

put(app, search, results);
draw();
