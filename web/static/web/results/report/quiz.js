// A quiz's cards: the spread of each score, and the share of right answers to each question.

import { tabs } from "../../lib/console/components.js";
import { formatNumber, formatShare } from "../../lib/console/format.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { bar, card, plain } from "../charts.js";
import { histogram, stillIndexing, summary } from "./fields.js";

/** Only a searchable score can be filtered by, so only its columns lead to their answers. */
function scoreCard(form, score) {
  if (!score.summary) return card(score.label, null, el("p.hint", {}, gettext("No answer has this yet.")));
  const spec = form.fields.find(({ key }) => key === score.key) ?? {};
  return card(score.label, null, summary(score.summary, spec.unit), histogram({ ...score, form, unlinked: !spec.searchable }));
}

function questionsCard(questions) {
  const shareOf = ({ right, asked }) => (asked ? right / asked : Infinity);
  function row({ label, correct, right, blank, asked }) {
    const notes = [gettext("Right answer: %(answer)s", { answer: correct }), blank > 0 && gettext("Left blank: %(count)s", { count: formatNumber(blank) })];
    const name = [label, el("span.hint", {}, notes.filter(Boolean).join(" · "))];
    return bar({ label: name, part: right, whole: asked, tone: "good", figure: asked ? formatShare(right, asked) : "–", share: `${formatNumber(right)} / ${formatNumber(asked)}` }, plain);
  }
  const list = el("ul.bars.questions");
  const show = (order) => put(list, (order === "hardest" ? [...questions].sort((one, other) => shareOf(one) - shareOf(other)) : questions).map(row));
  const orders = [["form", gettext("In order")], ["hardest", gettext("Hardest first")]];
  show("form");
  return card(gettext("Right answers by question"), questions.length > 1 && el(".no-print", {}, tabs(gettext("Order"), orders, "form", show)), list);
}

export function quizCards(form, quiz) {
  if (!quiz.ready) return stillIndexing(gettext("Right answers by question"));
  return [quiz.scores.length > 0 && el(".charts", {}, quiz.scores.map((score) => scoreCard(form, score))), quiz.questions.length > 0 && questionsCard(quiz.questions)];
}
