// A type of filter has:
//   edit(field, filter)       a promise of the new filter without its `field`, or of undefined when dismissed
//   describe(field, filter)   the filter in words, or a promise of them

import { checkbox, control } from "../../lib/console/components.js";
import { admin, context, mayOn } from "../../lib/console/context.js";
import { ask } from "../../lib/console/input_dialog.js";
import { pickPerson } from "../../form/people.js";
import { searchableList } from "../../form/picker.js";
import { ApiError, api } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext, pgettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { matching } from "../../lib/search.js";

const MOST_WITHOUT_SEARCH = 12;
const MOST_NAMED = 3;

const objection = (msg) => new ApiError({ msg });
const askFor = (field, intro, submit) => ask({ title: field.label, intro, action: gettext("Apply"), submit });
const valuesOf = (filter) => filter.values ?? (filter.value === undefined ? [] : [filter.value]);

function listed(names) {
  const first = names.slice(0, MOST_NAMED).join(" / ");
  return names.length > MOST_NAMED ? gettext("%(first)s and %(count)s more", { first, count: names.length - MOST_NAMED }) : first;
}

export const choiceFilter = {
  describe(field, filter) {
    if (filter.op === "range") return rangeFilter.describe(field, filter);
    const labels = new Map(field.options.map(({ value, label }) => [value, label]));
    return listed(valuesOf(filter).map((value) => labels.get(value) ?? value));
  },
  edit(field, filter) {
    const several = field.ops.includes("in");
    const chosen = new Set(valuesOf(filter));
    function row({ value, label }) {
      function onchange({ target }) {
        if (!several) chosen.clear();
        chosen[target.checked ? "add" : "delete"](value);
      }
      return checkbox(label, { type: several ? "checkbox" : "radio", name: "choice", checked: chosen.has(value), onchange });
    }
    const list = field.options.length > MOST_WITHOUT_SEARCH ? searchableList({ find: (keyword) => matching(field.options, keyword), row }) : field.options.map(row);
    const hint = several && el("p.hint", {}, gettext("Show the answers that have any of these."));
    return askFor(field, [hint, el(".stack.tight", { role: "group", "aria-label": field.label }, list)], () => {
      if (!chosen.size) throw objection(gettext("Choose at least one."));
      return several ? { op: "in", values: [...chosen] } : { op: "eq", value: [...chosen][0] };
    });
  },
};

async function occurring({ form, key }) {
  const { byField } = await admin.post("data/stats", { formUuid: form.formUuid, field: key, fresh: true });
  return byField.filter(({ value }) => value !== null);
}

async function chooseOccurring(field, filter) {
  const options = await occurring(field);
  return options.length ? choiceFilter.edit({ ...field, options }, filter) : toast(gettext("No answer has this yet."));
}

/** A class, a grade or a step, by the names that answers keep: last year's are among them. */
export const nameFilter = { describe: (field, filter) => listed(valuesOf(filter)), edit: chooseOccurring };

/** Days that the server works out, so that they move on with the day that the link is opened. */
const NAMED_DAYS = { today: gettext("Today"), weekStart: gettext("This Monday"), monthStart: gettext("The 1st of this month") };
const isNamed = (end) => typeof end === "string" && Object.hasOwn(NAMED_DAYS, end);
const ENDS = {
  number: { type: "number", step: "any" },
  date: { type: "date", max: "9999-12-31" },
  datetime: { type: "datetime-local", max: "9999-12-31T23:59" },
  time: { type: "time" },
};

/** One end of a range, which may be one of the days in `named`. */
function rangeEnd(field, label, value, named) {
  const input = el("input.input", { ...ENDS[field.type], value: isNamed(value) ? "" : (value ?? ""), disabled: isNamed(value) });
  let day = isNamed(value) ? value : null;
  function choose(name, { target }) {
    day = target.checked ? name : null;
    for (const box of boxes) box.control.checked &&= box.control === target;
    Object.assign(input, { value: "", disabled: target.checked });
  }
  const offered = ["date", "datetime"].includes(field.type) ? [...new Set([...named, day].filter(Boolean))] : [];
  const boxes = offered.map((name) => checkbox(NAMED_DAYS[name], { checked: name === day, onchange: (event) => choose(name, event) }));
  function read() {
    if (day) return day;
    if (input.validity.badInput) throw objection(gettext("One of the two is incomplete."));
    if (input.value === "") return undefined;
    return field.type === "number" ? Number(input.value) : input.value;
  }
  return { element: el(".stack.tight", {}, control(label, input), boxes), read };
}

export const rangeFilter = {
  describe(field, filter) {
    if (filter.to === "today" && filter.from === "weekStart") return gettext("This week");
    if (filter.to === "today" && filter.from === "monthStart") return gettext("This month");
    const [from, to] = [filter.from, filter.to].map((end) => (isNamed(end) ? NAMED_DAYS[end] : String(end ?? "").replace("T", " ")));
    if (from && to) return from === to ? from : `${from} ~ ${to}`;
    return from ? `≥ ${from}` : `≤ ${to}`;
  },
  edit(field, filter) {
    const ends = [rangeEnd(field, pgettext("range", "From"), filter.from, Object.keys(NAMED_DAYS)), rangeEnd(field, pgettext("range", "To"), filter.to, ["today"])];
    const pair = el(".pair", {}, ends.map(({ element }) => element));
    return askFor(field, [pair, el("p.hint", {}, gettext("Both ends count. Leave one empty for no limit."))], () => {
      const [from, to] = ends.map(({ read }) => read());
      if (from === undefined && to === undefined) throw objection(gettext("Fill in at least one of the two."));
      if (from > to && ![from, to].some(isNamed)) throw objection(gettext("The first must not be past the second."));
      return { op: "range", from, to };
    });
  },
};

const MOST_DAYS = 3650;

/** A number as the end of this range counts days back from the moment that the link is opened. */
export const waitFilter = {
  describe: (field, filter) => (Number.isInteger(filter.to) && !filter.from ? ngettext("More than %(count)s day", "More than %(count)s days", filter.to) : rangeFilter.describe(field, filter)),
  edit(field, filter) {
    const input = el("input.input", { type: "number", inputmode: "numeric", min: 1, max: MOST_DAYS, required: true, value: Number.isInteger(filter.to) ? filter.to : 1 });
    return askFor(field, control(gettext("More than this many days"), input, gettext("At its current step, or since it was returned.")), () => {
      if (!input.validity.valid) throw objection(gettext("Enter a whole number from 1 to %(most)s.", { most: MOST_DAYS }));
      return { op: "range", to: input.valueAsNumber };
    });
  },
};

export const textFilter = {
  describe: (field, filter) => (filter.op === "prefix" ? gettext("starts with “%(text)s”", { text: filter.value }) : listed(valuesOf(filter))),
  edit(field, filter) {
    const op = field.ops.includes("prefix") ? "prefix" : "eq";
    const input = el("input.input", { type: "text", autocomplete: "off", value: filter.value ?? "" });
    return askFor(field, control(op === "prefix" ? gettext("Starts with") : gettext("Is exactly"), input), () => {
      if (!input.value.trim()) throw objection(gettext("Type what to look for."));
      return { op, value: input.value.trim() };
    });
  },
};

const names = new Map();

async function nameOf(form, userId) {
  if (!names.has(userId) && Number.isInteger(userId) && mayOn(form, "read")) {
    // The filter works without the name, so a failure here only leaves the id on show.
    const found = await api.get("people", { userIds: userId, schId: context.schId }).catch(() => null);
    names.set(userId, found?.items[0]?.name);
  }
  return names.get(userId) ?? `#${userId}`;
}

export const personFilter = {
  describe: async (field, filter) => listed(await Promise.all(valuesOf(filter).map((userId) => nameOf(field.form, userId)))),
  async edit(field) {
    const person = await pickPerson(field.label, { query: { schId: context.schId } });
    if (person) names.set(person.userId, person.name);
    return person && { op: "eq", value: person.userId };
  },
};

/** One of the people whom some request waits for, or some answer rates. */
export const staffFilter = { describe: personFilter.describe, edit: chooseOccurring };
