// Where a request stands: its steps in order, whom it waits for, and each decision with its comment. Needs review.css.

import { el } from "../lib/dom.js";
import { formatNames, formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";

export const reviewBadge = ({ state, stateLabel }) => el(`span.fc-review-badge.fc-is-${state}`, {}, stateLabel);

export function waitingText(review) {
  const names = formatNames(review.approvers);
  return names ? gettext("Waiting for %(names)s", { names }) : gettext("Waiting for a decision");
}

export function decisionText({ decision, userName, assigneeName, isWork }) {
  const names = { name: userName || gettext("A former member of staff"), assignee: assigneeName || gettext("A former member of staff") };
  if (decision === "return") return gettext("%(name)s returned it", names);
  if (decision === "reject") return gettext("%(name)s rejected it", names);
  if (decision === "reassign") return gettext("%(name)s passed it to %(assignee)s", names);
  if (isWork && !assigneeName) return gettext("%(name)s has done it", names);
  return assigneeName ? gettext("%(name)s approved it and gave it to %(assignee)s", names) : gettext("%(name)s approved it", names);
}

const line = (text, time) => el("p.fc-review-line", {}, el("span", {}, text), " ", time && el("span.fc-muted", {}, time));

function renderDecision(decision) {
  return [line(decisionText(decision), formatTime(decision.time)), decision.comment && el("p.fc-review-comment", {}, decision.comment)];
}

function renderStep(name, decisions, now) {
  const last = decisions[decisions.length - 1];
  const mark = now ? "waiting" : last && { approve: "approved", return: "returned", reject: "rejected" }[last.decision];
  return el(`li.fc-is-${mark || "ahead"}`, { "aria-current": now && "step" }, el("strong", {}, name), decisions.map(renderDecision), now);
}

const renderAlone = (decision) => renderStep(decision.step === null ? gettext("After the approval") : decision.stepName, [decision], null);

/** Skipped steps are left out. */
export function renderReview(review) {
  const all = review.decisions.map((each) => ({ ...each, isWork: each.step !== null && review.steps[each.step].by === "assignee" }));
  const current = all.filter((decision) => decision.current);
  const earlier = all.filter((decision) => !decision.current);
  function step({ name, skipped }, index) {
    const isNow = review.state === "waiting" && review.step === index;
    const decisions = current.filter((decision) => decision.step === index);
    if (skipped || (review.state === "rejected" && !decisions.length)) return null;
    return renderStep(name, decisions, isNow ? line(waitingText(review), review.since && gettext("since %(time)s", { time: formatTime(review.since) })) : null);
  }
  const steps = [...review.steps.map(step), ...current.filter((decision) => decision.step === null).map(renderAlone)].filter(Boolean);
  return el(
    ".fc-review",
    {},
    steps.length ? el("ol", {}, steps) : el("p.fc-muted", {}, gettext("No step applies to this request, so it needed no approval.")),
    earlier.length > 0 && [el("p.fc-review-earlier", {}, gettext("Before the last correction")), el("ol.fc-review-past", {}, earlier.map(renderAlone))],
  );
}
