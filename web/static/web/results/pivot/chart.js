// Draws a pivot's chart. The table beside it has the same numbers, for those who cannot see it.

import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { card } from "../charts.js";
import { MOST_BARS } from "./series.js";
import { GAP, MARKED } from "./view.js";

const COLOURS = ["#5b84ee", "#f0a92e", "#2fa866", "#e25555", "#8e6bd8", "#2bb3c0", "#d96fb0", "#8c6d4f", "#a9b83a", "#6b7487"];
const TONES = { [GAP]: "#f0a92e", [MARKED]: "#e25555" };
const LONGEST_TICK = 10;

let chart;

function plot(canvas, { kind, stacked, labels, series, isSplit }) {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const datasets = series.map(({ label, numbers, tone }, index) => {
    const own = TONES[tone] ?? COLOURS[index];
    return { label, data: numbers, backgroundColor: own, borderColor: own, borderWidth: kind === "lines" ? 2 : 0, maxBarThickness: 32, spanGaps: true };
  });
  const shortened = (text) => (text.length > LONGEST_TICK ? `${text.slice(0, LONGEST_TICK - 1)}…` : text);
  const tick = (index) => (kind === "bars" ? shortened(labels[index]) : labels[index].slice(labels.length > 365 ? 0 : 5));
  const ticks = { color: colour("--fc-muted"), maxRotation: 0 };
  const names = { stacked, grid: { display: false }, ticks: { ...ticks, autoSkip: kind !== "bars", callback: tick } };
  const areWhole = series.every(({ numbers }) => numbers.every((number) => !(number % 1)));
  const amounts = { stacked, grid: { color: colour("--fc-line") }, ticks: { ...ticks, maxTicksLimit: 6, precision: areWhole ? 0 : undefined } };
  return new window.Chart(canvas, {
    type: kind === "lines" ? "line" : "bar",
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: kind === "bars" ? "y" : "x",
      interaction: { mode: "index", intersect: false, axis: kind === "bars" ? "y" : "x" },
      plugins: { legend: { display: isSplit, position: "bottom", labels: { boxWidth: 12 } }, tooltip: { filter: ({ raw }) => raw !== null } },
      scales: kind === "bars" ? { x: amounts, y: names } : { x: names, y: amounts },
    },
  });
}

/** Gives { element, draw }: a chart can be drawn only once it is in the page. */
export function chartCard(title, wanted) {
  const canvas = el("canvas", { role: "img", "aria-label": title });
  const thickness = wanted.stacked ? 30 : 16 + 12 * wanted.series.length;
  const height = wanted.kind === "bars" ? 110 + wanted.labels.length * thickness : 240;
  const aside = wanted.isPart && el("span.hint", {}, gettext("The first %(count)s rows", { count: MOST_BARS }));
  function draw() {
    if (!canvas.isConnected) return;
    chart?.destroy();
    chart = plot(canvas, wanted);
  }
  return { element: card(gettext("Chart"), aside, el(".plot", { style: { height: `${height}px` } }, canvas)), draw };
}
