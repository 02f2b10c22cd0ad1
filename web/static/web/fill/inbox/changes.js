// Says what became of a request between two looks at it, and what I did.

import { decisionText } from "../../form/review.js";
import { formatTime } from "../../lib/format.js";
import { gettext } from "../../lib/i18n.js";

const lastOwn = (decisions, userId) => decisions.filter((each) => each.userId === userId && each.decision !== "reassign").pop();

/** My last decision at one of its steps or after them, in words. Null if I made none. */
export function ownDecision({ decisions, steps }, userId) {
  const mine = lastOwn(decisions, userId);
  if (!mine) return null;
  const at = { time: formatTime(mine.time) };
  if (mine.decision === "return") return gettext("You returned it at %(time)s.", at);
  if (mine.decision === "reject") return gettext("You rejected it at %(time)s.", at);
  return steps[mine.step].by === "assignee" ? gettext("You marked it as done at %(time)s.", at) : gettext("You approved it at %(time)s.", at);
}

/** Names the request as well, for a page that has gone on to the next. */
export function justDecided({ formName, subjectName, review: { decisions, steps } }, userId) {
  const { decision, step } = lastOwn(decisions, userId);
  const names = { form: formName, name: subjectName };
  if (decision === "return") return gettext("You returned: %(form)s, %(name)s", names);
  if (decision === "reject") return gettext("You rejected: %(form)s, %(name)s", names);
  return steps[step].by === "assignee" ? gettext("You marked as done: %(form)s, %(name)s", names) : gettext("You approved: %(form)s, %(name)s", names);
}

export function changedKeys(before, now) {
  const differs = (key) => JSON.stringify(before.values[key]) !== JSON.stringify(now.values[key]);
  const isMasked = (key) => before.masked.includes(key) || now.masked.includes(key);
  return Object.keys({ ...before.values, ...now.values }).filter((key) => differs(key) && !isMasked(key));
}

/** Why a decision on `before` was not taken, in a sentence or two. */
export function whatHappened(before, now, userId) {
  const [first] = now.review.decisions.slice(before.review.decisions.length);
  const decided = first && (first.userId === userId ? gettext("You have already decided on it, in another tab or on another device.") : gettext("Someone was first: %(decision)s.", { decision: decisionText(first) }));
  const corrected = changedKeys(before, now).length > 0 && gettext("It was corrected after you opened it. Please read it again.");
  const otherwise = now.mayDecide.length ? gettext("It has changed since you opened it. Please read it again.") : gettext("It no longer waits for you.");
  return [decided, corrected].filter(Boolean).join(" ") || otherwise;
}

/** For a request that cannot be opened any more. */
export function whyGone({ status }) {
  if (status === 404) return gettext("It was withdrawn or deleted.");
  return gettext("It does not wait for you. A colleague may have decided on it, or it went to someone else.");
}
