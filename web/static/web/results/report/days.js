// Answers per day.

import { formatNumber } from "../../lib/console/format.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { card } from "../charts.js";
import { rowsAddress } from "./drill_down.js";

const DAY_MS = 86400000;
const FEWEST_DAYS = 7;

/** The days without an answer too, so that the axis is even. */
function everyDay(byDay) {
  const counts = new Map(byDay.map(({ day, count }) => [day, count]));
  const last = Date.parse(byDay.at(-1).day);
  const length = Math.max(FEWEST_DAYS, (last - Date.parse(byDay[0].day)) / DAY_MS + 1);
  return Array.from({ length }, (_, index) => {
    const day = new Date(last - (length - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, count: counts.get(day) ?? 0 };
  });
}

function plot(form, canvas, days) {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const addressAt = ([hit]) => {
    const { day, count } = days[hit?.index] ?? {};
    return count && rowsAddress(form, { filter: { field: "$submitTime", op: "range", from: day, to: day } });
  };
  const axis = { border: { display: false }, ticks: { color: colour("--fc-muted"), maxRotation: 0, precision: 0 } };
  const dayTick = (index) => (days.length > 365 ? days[index].day : days[index].day.slice(5));
  return new window.Chart(canvas, {
    type: "bar",
    data: {
      labels: days.map(({ day }) => day),
      datasets: [{ data: days.map(({ count }) => count), backgroundColor: colour("--bar"), hoverBackgroundColor: colour("--fc-accent"), borderRadius: 4, maxBarThickness: 44 }],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { display: false }, tooltip: { displayColors: false } },
      scales: {
        x: { ...axis, grid: { display: false }, ticks: { ...axis.ticks, autoSkipPadding: 16, callback: dayTick } },
        y: { ...axis, grid: { color: colour("--fc-line") }, ticks: { ...axis.ticks, maxTicksLimit: 5 } },
      },
      onHover: (event, hits) => (canvas.style.cursor = addressAt(hits) ? "pointer" : ""),
      onClick: (event, hits) => addressAt(hits) && location.assign(addressAt(hits)),
    },
  });
}

let chart;

/** Gives { element, draw }: a chart can be drawn only once it is in the page. */
export function daysCard(form, byDay) {
  const title = gettext("Answers per day");
  // What a canvas holds is read aloud in its place.
  const canvas = el("canvas", {}, el("ul", {}, byDay.filter(({ count }) => count).map(({ day, count }) => el("li", {}, `${day}: ${count}`))));
  const busiest = byDay.reduce((most, one) => (one.count > most.count ? one : most));
  const aside = el("span.hint", {}, gettext("Most on %(day)s: %(count)s", { day: busiest.day, count: formatNumber(busiest.count) }));
  function draw() {
    if (!canvas.isConnected) return;
    chart?.destroy();
    chart = plot(form, canvas, everyDay(byDay));
  }
  return { element: card(title, aside, el(".plot", {}, canvas)), draw };
}
