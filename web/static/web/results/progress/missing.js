// Who has not answered: to read, to paste into a class chat and to export.

import { button, emptyState, loadInto } from "../../lib/console/components.js";
import { formatList } from "../../lib/console/format.js";
import { pager } from "../../lib/console/pager.js";
import { api } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { download } from "../../lib/download.js";
import { gettext } from "../../lib/i18n.js";
import { card } from "../charts.js";
import { copyText } from "../clipboard.js";
import { fillLink } from "../empty_states.js";
import { wordsFor } from "./words.js";

const PAGE_SIZE = 300;

const pageOf = (query, page) => api.get("admin/data/missing", { ...query, page, pageSize: PAGE_SIZE });

async function everyone(query) {
  const people = new Map();
  for (let page = 1, more = true; more; page++) {
    const { items, total } = await pageOf(query, page);
    for (const person of items) people.set(person.userId, person);
    more = page * PAGE_SIZE < total;
  }
  return [...people.values()];
}

function byClass(people) {
  const classes = new Map();
  for (const person of people) {
    const name = person.className || gettext("In no class");
    if (!classes.has(name)) classes.set(name, []);
    classes.get(name).push(person);
  }
  return [...classes];
}

/** Names only: pupils' numbers have no place in a chat. */
function chatMessage(form, period, people) {
  const lines = byClass(people).map(([name, members]) => gettext("%(group)s: %(names)s", { group: name, names: formatList(members.map((one) => one.name), "narrow") }));
  const title = period ? `${form.name} ${period}` : form.name;
  return [wordsFor(form).chatTitle({ form: title, count: people.length }), ...lines, fillLink(form)].join("\n");
}

/** With `fillFor`, each name leads to the form about that person. */
function nameLists(people, fillFor) {
  const name = (person) => (fillFor ? el("a.link", { href: fillFor(person), title: gettext("Fill in for %(name)s", person) }, person.name) : person.name);
  const entry = (person) => el("li", {}, name(person), person.number && el("span.hint", {}, person.number));
  const list = ([title, members]) => el(".stack.tight", {}, el("h3.hint", {}, title), el("ul.names", {}, members.map(entry)));
  return [fillFor && el("p.hint.no-print", {}, gettext("Choose a name to fill in the form for them.")), byClass(people).map(list)];
}

/** `query` is { schId, formUuid, period, classId }. `filter` is shown above the names. `count` is how many progress lacks. */
export function missingCard(form, query, filter, count, mayFill) {
  const { schId, ...asked } = query;
  const [list, pages] = [el(".stack"), pager()];
  const fillFor = mayFill && (({ userId }) => `/f/u/${form.formUuid}?subjectId=${userId}`);
  const copy = async () => copyText(chatMessage(form, query.period, await everyone(query)));
  const save = () => download("POST", "admin/data/export/missing", { body: asked, query: { schId } });
  const tools = el(
    ".row.no-print",
    { hidden: true },
    button(gettext("Copy for a chat"), copy, { look: "small", symbol: "content_copy" }),
    button(gettext("Export"), save, { look: "small", symbol: "download" }),
  );

  const show = (page) =>
    loadInto(list, async () => {
      const { items, total } = await pageOf(query, page);
      tools.hidden = !total;
      pages.showPages(page, Math.ceil(total / PAGE_SIZE), show);
      // Someone may count the whole school, and read only their class.
      const isPartial = total < count && !form.scopes.includes("ALL");
      if (isPartial) return [el("p.notice", {}, gettext("You may see %(shown)s of these %(count)s names.", { shown: total, count })), nameLists(items, fillFor)];
      return total ? nameLists(items, fillFor) : emptyState("task_alt", wordsFor(form).allDone, gettext("There is nobody to remind."));
    });

  show(1);
  return card(wordsFor(form).missing, tools, filter, list, pages.element);
}

/** Of a lookup form. */
export function lookedCard(query) {
  const [list, pages] = [el(".stack"), pager()];
  const show = (page) =>
    loadInto(list, async () => {
      const { items, total } = await pageOf({ ...query, looked: true }, page);
      pages.showPages(page, Math.ceil(total / PAGE_SIZE), show);
      return total ? nameLists(items) : el("p.hint", {}, gettext("Nobody has looked yet."));
    });
  show(1);
  return card(gettext("Looked at"), null, list, pages.element);
}
