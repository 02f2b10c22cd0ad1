// The filters in force as chips, and the way to add one.

import { button, emptyState, guarded, icon, iconButton } from "../../lib/console/components.js";
import { pick } from "../../form/picker.js";
import { el, put } from "../../lib/dom.js";
import { gettext, pgettext } from "../../lib/i18n.js";
import { matching } from "../../lib/search.js";
import { STATE } from "../requests.js";
import { filtersInForce, follow, go, isFiltered, params } from "../url_state.js";
import { lacksValue } from "./sensitive.js";

/** Any field takes these operators. A figure's link to its answers makes them. */
const PRESENCE = new Map([["empty", pgettext("filter", "No value")], ["filled", pgettext("filter", "Has a value")]]);

/** `isShownElsewhere(filter, filters)` spares a filter its chip. */
export function filterBar(fields, isShownElsewhere = () => false) {
  const chips = el(".chips");
  const add = button(gettext("Filter"), addFilter, { symbol: "filter_list", look: "no-print" });

  function change(changes) {
    go(changes);
    add.focus();
  }

  async function addFilter() {
    const choices = fields.filter((field) => !field.unlisted).map((field) => ({ ...field, disabled: !field.ready, note: field.ready ? field.note : gettext("Still being indexed") }));
    const field = await pick({ title: gettext("Filter by"), find: (keyword) => matching(choices, keyword) });
    if (!field) return;
    // A request has one state, so a second filter on it could only narrow the first.
    const same = filtersInForce().findIndex((filter) => filter.field === STATE && field.key === STATE);
    await edit(field, same < 0 ? filtersInForce().length : same);
  }

  async function edit(field, index) {
    const filters = filtersInForce();
    const edited = await field.filterType.edit(field, filters[index] ?? {});
    if (!edited) return;
    filters[index] = { field: field.key, ...edited };
    change({ filters });
  }

  function chip(label, words, onEdit, without) {
    const value = el("strong.truncated");
    Promise.resolve(words).then((text) => put(value, text));
    return el(
      "span.chip",
      {},
      el(onEdit ? "button" : "span", onEdit && { type: "button", onclick: guarded(onEdit) }, el("span.truncated", {}, label), value),
      iconButton("close", gettext("Remove the filter on %(label)s", { label }), () => change(without), { look: "quiet small no-print" }),
    );
  }

  function filterChip(filter, index, filters) {
    if (isShownElsewhere(filter, filters)) return null;
    const field = fields.find(({ key }) => key === filter.field);
    const without = { filters: filters.filter((other) => other !== filter) };
    if (!field) return chip(filter.field, icon("error"), null, without);
    const words = lacksValue(filter) ? gettext("Enter it again") : (PRESENCE.get(filter.op) ?? field.filterType.describe(field, filter));
    return chip(field.label, words, () => edit(field, index), without);
  }

  function draw() {
    const all = filtersInForce().map(filterChip).filter(Boolean);
    put(chips, all, all.length > 1 && button(gettext("Clear the filters"), () => change({ filters: null }), { look: "quiet small no-print" }));
  }

  follow(() => [params().filters, params().bin], draw);
  return [add, chips];
}

const clearButton = () => button(gettext("Clear the filters"), () => go({ filters: null, status: null }), { look: "primary" });

export const nothingMatches = () => emptyState("filter_list_off", gettext("No answer matches"), gettext("Remove a filter, or widen it."), clearButton());

/** Trying a refused filter again would not help, so this offers to clear it. */
export function unlessRefused(load) {
  return async () => {
    if (filtersInForce().some(lacksValue)) {
      const why = gettext("Its value is private, so the link or the saved view does not hold it. Tap the filter above to enter it again.");
      return emptyState("visibility_off", gettext("A filter needs its value"), why, clearButton());
    }
    try {
      return await load();
    } catch (error) {
      if (![400, 403].includes(error.status) || !isFiltered()) throw error;
      return emptyState("filter_list_off", gettext("These filters cannot be used"), error.errors[0]?.msg ?? error.message, clearButton());
    }
  };
}
