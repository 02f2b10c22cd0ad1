// What the gate page says of a request. Only a recent reply of the server can make it say yes.

import { gettext } from "../../lib/i18n.js";

const refused = (title, detail) => ({ tone: "bad", title, detail });

/**
 * `pass` is the server's last reply: null if the request is gone, undefined if there was none yet.
 * `doubt` says why it may be out of date: "checking" or "offline". Going offline hides no refusal.
 */
export function verdictOf(pass, doubt) {
  const known = pass !== undefined && knownVerdict(pass);
  if (known && (!doubt || known.tone === "bad")) return known;
  // Opening the print dialog hides the page on a phone.
  if (doubt === "checking") return { tone: "unknown", title: gettext("Checking…"), detail: "", onPaper: known.onPaper };
  return { tone: "unknown", title: gettext("Cannot be checked"), detail: gettext("The server cannot be reached, so this page cannot say whether the approval still holds.") };
}

function knownVerdict(pass) {
  if (!pass) return refused(gettext("Not valid"), gettext("This request was withdrawn or deleted, or is no longer yours to show."));
  if (pass.state === "rejected") return refused(gettext("Not valid"), gettext("This request was rejected."));
  if (pass.state === "returned") return refused(gettext("Not approved"), gettext("This request was returned for correction."));
  if (pass.state !== "approved") {
    return refused(gettext("Not approved"), pass.restarted ? gettext("This request was changed, and has to be approved again.") : gettext("This request still waits for approval."));
  }
  const today = pass.now.slice(0, 10);
  const onPaper = gettext("Approved for the dates below"); // where "today" would stay true for ever
  if (!pass.firstDay) return { onPaper, tone: "warn", title: onPaper, detail: gettext("It has several dates. Read them to see whether it holds today.") };
  if (today < pass.firstDay) return { onPaper, tone: "warn", title: gettext("Not for today"), detail: gettext("It is approved, but begins on %(day)s.", { day: pass.firstDay }) };
  if (today > pass.lastDay) return { onPaper, ...refused(gettext("No longer valid"), gettext("It was approved, but ended on %(day)s.", { day: pass.lastDay })) };
  return { onPaper, tone: "good", title: gettext("Approved for today"), detail: gettext("Today is within its dates.") };
}

/** The school's date and time, `elapsed` ms after the server said `now`. The device's own clock and zone play no part. */
export function clockAt(now, elapsed) {
  const moved = new Date(Date.parse(`${now.slice(0, 19)}Z`) + elapsed).toISOString();
  return { day: moved.slice(0, 10), time: moved.slice(11, 19) };
}
