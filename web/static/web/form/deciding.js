// What deciding on a request needs besides its buttons: the unsent comment, and what became of a lost reply.

import { request } from "../lib/api.js";
import { isLost } from "../lib/retry.js";

/** An assignee does the work, where the others judge it. */
export const isWork = ({ review }) => review.step !== null && review.steps[review.step].by === "assignee";

/** Whether the request has moved on, or gone, since it was shown. */
export const isStale = ({ status, reason }) => status === 404 || ["stale_revision", "not_your_step", "own_request"].includes(reason);

/** A decision names its revision, so if `sent` was taken, it is the first after those that were shown. */
export function isTaken(shown, now, { userId, decision, comment = "", assigneeId = null }) {
  const next = now.review && now.review.decisions[shown.review.decisions.length];
  return Boolean(next) && next.userId === userId && next.decision === decision && next.comment === comment && next.assigneeId === assigneeId;
}

/** After `error`: the request as it is now, if a try whose reply was lost has decided it all the same. Else null. */
export async function takenAnyway(shown, sent, error) {
  if (!(isStale(error) || isLost(error) || error.status === 500)) return null;
  // A lost write has used up the person's patience already.
  const now = await request("GET", "answer/detail", { query: { answerId: shown.answerId }, repeatable: !isLost(error) }).catch(() => null);
  return now && isTaken(shown, now, sent) ? now : null;
}

const comments = new Map();

/** A comment that is typed but not sent. It outlives a reload, but not its tab. */
export function unsentComment(userId, answerId) {
  const key = `comment:${userId}:${answerId}`;
  function stored(use) {
    try {
      return window.sessionStorage && use(window.sessionStorage);
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      return null; // Some web views refuse storage, and then it lasts as long as the page.
    }
  }
  return {
    read: () => (comments.has(key) ? comments.get(key) : stored((storage) => storage.getItem(key)) || ""),
    write(text) {
      comments.set(key, text);
      stored((storage) => (text ? storage.setItem(key, text) : storage.removeItem(key)));
    },
  };
}
