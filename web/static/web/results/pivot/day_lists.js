// For each day, the names of those with a marked value and of those who sent nothing.

import { badge, button } from "../../lib/console/components.js";
import { formatNumber } from "../../lib/console/format.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { card } from "../charts.js";
import { copyText } from "../clipboard.js";
import { weekdayOf } from "./table.js";
import { GAP, MARKED } from "./view.js";

function dayList(day, threshold) {
  const title = `${day.day.slice(5)} ${weekdayOf(day.day)}`;
  if (day.isOff) return el("p.day-list.hint", {}, title, " · ", gettext("Nobody answered. This day does not count as a gap."));
  const parts = [threshold !== null && [`≥ ${threshold}`, day[MARKED], "bad"], [gettext("Not sent"), day[GAP], "warn"]].filter(Boolean);
  const counted = ([label, people]) => gettext("%(label)s: %(count)s people", { label, count: formatNumber(people.length) });
  const words = ({ label, detail, number }) => [detail, label, number === null ? "" : formatNumber(number)].filter(Boolean).join(" ");
  const text = () => [title, ...parts.flatMap((part) => [counted(part), ...part[1].map(words)])].join("\n");
  const names = el(".stack.tight");
  const list = ([label, people]) => people.length > 0 && [el("h3.hint", {}, label), el("ul.names", {}, people.map((person) => el("li", {}, words(person))))];
  // A whole school's month is too many names to draw unasked.
  const ontoggle = () => put(names, parts.map(list), el(".row.no-print", {}, button(gettext("Copy the names"), () => copyText(text()), { look: "small", symbol: "content_copy" })));
  return el("details.day-list", { ontoggle }, el("summary", {}, title, parts.map((part) => badge(counted(part), part[1].length ? part[2] : null))), names);
}

export const dayLists = ({ days, threshold }) => card(gettext("Names by day"), null, el("div", {}, days.map((day) => dayList(day, threshold)).reverse()));
