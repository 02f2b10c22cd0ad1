import "../../catalogue.js";

import assert from "node:assert/strict";
import { test } from "node:test";

import { clockAt, verdictOf } from "../../../../../web/static/web/fill/gate/verdict.js";

const pass = (changes) => ({ state: "approved", restarted: false, firstDay: "2030-03-04", lastDay: "2030-03-06", now: "2030-03-05T08:00:00+08:00", ...changes });

test("an approval holds from the start of its first day to the end of its last, by the school's clock", () => {
  const toneAt = (time) => verdictOf(pass({ now: `2030-03-${time}+08:00` })).tone;

  assert.deepEqual(["03T23:59:59", "04T00:00:00", "06T23:59:59", "07T00:00:00"].map(toneAt), ["warn", "good", "good", "bad"]);
});

test("each reason why it does not hold has words of its own", () => {
  const unapproved = [{ state: "rejected" }, { state: "returned" }, { state: "waiting" }, { state: "waiting", restarted: true }];
  const verdicts = [...unapproved.map((changes) => verdictOf(pass(changes))), verdictOf(null), ...["offline", "checking"].map((doubt) => verdictOf(pass(), doubt))];

  assert.deepEqual(verdicts.filter(({ tone }) => tone === "good"), []);
  assert.equal(new Set(verdicts.map(({ detail }) => detail)).size, verdicts.length);
});

test("going offline hides no refusal, and vouches for nothing", () => {
  const replies = [pass({ state: "rejected" }), null, pass(), undefined];

  assert.deepEqual(replies.map((reply) => verdictOf(reply, "offline").tone), ["bad", "bad", "unknown", "unknown"]);
});

test("a printout says the same on every day", () => {
  const printed = ["03", "05", "07"].map((day) => verdictOf(pass({ now: `2030-03-${day}T08:00:00+08:00` })).onPaper);

  assert.deepEqual(printed, Array(3).fill("Approved for the dates below"));
});

test("the clock runs on from the server's time, in the school's zone", () => {
  assert.deepEqual(clockAt("2030-03-05T23:59:58.123456+08:00", 3000), { day: "2030-03-06", time: "00:00:01" });
});

test("unclear dates get no yes for today", () => {
  assert.equal(verdictOf(pass({ firstDay: null, lastDay: null })).tone, "warn");
});
