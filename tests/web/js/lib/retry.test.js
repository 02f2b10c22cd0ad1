import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

import "../catalogue.js";
import { withRetries } from "#web/lib/retry.js";

const OK = { status: 200 };
const LOST = { status: 0 };
const BUSY = { status: 503, reason: "busy", retryAfter: "120" };

beforeEach(() => {
  Object.assign(globalThis.window, { addEventListener() {}, removeEventListener() {} });
  mock.timers.enable({ apis: ["Date", "setTimeout"] });
});
afterEach(() => mock.timers.reset());

/** Answers with these replies, and the last of them for good. Gives the outcome and the second of each try. */
async function run(replies, options) {
  const tries = [];
  let reply;
  const attempt = async () => replies[Math.min(tries.push(Date.now() / 1000), replies.length) - 1];
  withRetries(attempt, { quietly: true, ...options }).then((last) => (reply = last));
  while (!(await new Promise(setImmediate).then(() => reply))) mock.timers.tick(1000);
  return { reply, tries };
}

test("a busy refusal is repeated after Retry-After, for half an hour", async () => {
  const { reply, tries } = await run([BUSY]);

  assert.ok(tries[1] >= 120 && tries[1] <= 121);
  assert.deepEqual([tries.length, reply.reason, reply.afterLoss], [16, "busy", false]);
});

test("what may have arrived is repeated only if that is safe", async () => {
  for (const status of [0, 408, 502, 503, 504]) {
    assert.equal((await run([{ status }, OK])).reply.status, status);
    assert.deepEqual((await run([{ status }, OK], { repeatable: true })).reply, { ...OK, afterLoss: true });
  }
  assert.equal((await run([{ status: 500 }, OK], { repeatable: true })).reply.status, 500);
});

test("lost tries back off, and end after about two minutes", async () => {
  const { tries } = await run([LOST], { repeatable: true });

  assert.ok(tries.length === 11 && tries[10] >= 105 && tries[10] <= 165);
});

test("stopping ends the wait at once", async () => {
  const { tries } = await run([BUSY, OK], { onStart: (stop) => setTimeout(stop, 3000) });

  assert.deepEqual([tries.length, Date.now()], [1, 3000]);
});
