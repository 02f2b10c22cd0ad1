// What a page shows is in its address, so that it can be reloaded, bookmarked and sent to a colleague.

import { el } from "../lib/dom.js";
import { concealed, resolved } from "./filters/sensitive.js";

export const ANSWERS = "/admin/data";
export const REPORT = "/admin/stats";
export const PIVOT = "/admin/stats/pivot";
export const PROGRESS = "/admin/data/progress";
/** As the `status` of the report, whose default leaves rejected answers out. */
export const ANY_STATUS = "any";

export const params = () => Object.fromEntries(new URLSearchParams(location.search));

let sensitiveKeys = [];
const isSensitive = ({ field }) => sensitiveKeys.includes(field);
const filtersText = (filters) => filters.length && JSON.stringify(filters.map((filter) => (isSensitive(filter) ? concealed(filter) : filter)));

/** From now on no address holds a filter's value for these fields, nor does the one that an old bookmark opened. */
export function keepOutOfAddress(keys) {
  sensitiveKeys = keys;
  if (filtersInForce().some(isSensitive)) go({ filters: filtersInForce() }, { state: history.state, replace: true });
}

/** A parameter without a value is left out. */
export function address(path, { filters, ...parameters }) {
  const all = { ...parameters, filters: Array.isArray(filters) ? filtersText(filters) : filters };
  return `${path}?${new URLSearchParams(Object.entries(all).filter(([, value]) => value))}`;
}

const here = (changes) => address(location.pathname, { ...params(), ...changes });
const moves = new EventTarget();
window.addEventListener("popstate", () => moves.dispatchEvent(new Event("move")));

/** Changes some parameters. `state` becomes `history.state`. */
export function go(changes, { state = null, replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", here(changes));
  moves.dispatchEvent(new Event("move"));
}

/** Calls `draw` now, and whenever what `watched` gives has changed. */
export function follow(watched, draw) {
  let last;
  function check() {
    const now = JSON.stringify([watched()]);
    if (now === last) return;
    last = now;
    draw();
  }
  moves.addEventListener("move", check);
  check();
}

/** A real link, so that it can open in a new tab, which a plain click follows without loading the page. */
export function linkTo(changes, attributes, ...children) {
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(changes, { state: history.state });
  }
  return el("a", { href: here(changes), onclick, ...attributes }, children);
}

const isFilter = (filter) => typeof filter?.field === "string" && Array.isArray(filter.values ?? []);

/** A damaged link must not mean "everything": it gives a filter that the server will refuse. */
export function filtersInForce() {
  const { filters = "[]" } = params();
  try {
    const parsed = JSON.parse(filters);
    if (Array.isArray(parsed) && parsed.every(isFilter)) return parsed.map(resolved);
  } catch {
    // As for any other text that is no list of filters.
  }
  return [{ field: filters.slice(0, 40), op: "eq", value: "" }];
}

const oneStatus = () => (params().status === ANY_STATUS ? undefined : params().status);

/** A form with steps has no tabs for the statuses, so one in an older link must show as a filter. */
export function statusAsFilter() {
  if (oneStatus()) go({ status: null, filters: [...filtersInForce(), { field: "$status", op: "eq", value: oneStatus() }] }, { replace: true });
}

/** Which answers are meant, as the API takes it. */
export const criteria = () => ({ formUuid: params().form, filters: filtersInForce(), status: oneStatus() });

export const isFiltered = () => Boolean(params().filters || oneStatus());
