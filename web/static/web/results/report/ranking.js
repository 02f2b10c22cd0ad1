// Teaching feedback: teachers, subjects and classes by the mean of one question.

import { icon, select } from "../../lib/console/components.js";
import { formatNumber } from "../../lib/console/format.js";
import { el } from "../../lib/dom.js";
import { gettext, ngettext } from "../../lib/i18n.js";
import { bar, card, plain } from "../charts.js";
import { go } from "../url_state.js";

const TITLES = { $target: gettext("Ranking of teachers"), $targetSubject: gettext("Ranking of subjects"), $subjectClass: gettext("Mean given by each class") };

const notice = (text) => el(".notice.info", {}, icon("info"), el("p", {}, text));

function tableCard({ by, lines, hidden }) {
  const highest = Math.max(...lines.map(({ mean }) => mean));
  function row({ rank, label, detail, mean, count }) {
    const name = [el("span.rank", {}, rank), label, detail && el("span.hint", {}, ` ${detail}`)];
    return bar({ label: name, part: Math.max(mean, 0), whole: highest, figure: mean.toFixed(2), share: ngettext("%(count)s rating", "%(count)s ratings", count, { count: formatNumber(count) }) }, plain);
  }
  const leftOut = hidden > 0 && ngettext("%(count)s answer is left out, so that no group under 5 can be worked out.", "%(count)s answers are left out, so that no group under 5 can be worked out.", hidden);
  const note = leftOut || (!lines.length && gettext("Nobody has answered this question."));
  return card(TITLES[by], null, lines.length > 0 && el("ul.bars", {}, lines.map(row)), note && el("p.hint", {}, note));
}

/** `ranking` is the report's. */
export function rankingCards(ranking) {
  if (!ranking.choices.length) return notice(gettext("To rank the teachers, the form needs a rating or a score that is searchable."));
  if (!ranking.tables.length) return notice(gettext("An anonymous form's ranking cannot be filtered. Clear the filters to see it."));
  const choices = ranking.choices.map(({ key, label }) => [key, label]);
  const chooser = select(choices, ranking.key, { onchange: () => go({ rankBy: chooser.value }) });
  const [teachers, ...others] = ranking.tables.map(tableCard);
  return [
    el("label.row", {}, gettext("Ranked by the mean of"), chooser),
    teachers,
    el(".charts.uneven", {}, others),
  ];
}
