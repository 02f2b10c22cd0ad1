import assert from "node:assert/strict";
import { test } from "node:test";

import { isTaken, unsentComment } from "#web/form/deciding.js";

const made = (more) => ({ userId: 7, decision: "approve", comment: "", assigneeId: null, ...more });
const withDecisions = (...decisions) => ({ review: { decisions } });
const sent = { userId: 7, decision: "approve", comment: "" };

test("a decision was taken only if it is the first after those that were shown", () => {
  assert.equal(isTaken(withDecisions(), withDecisions(made(), made({ userId: 8 })), sent), true);
  assert.equal(isTaken(withDecisions(made()), withDecisions(made()), sent), false);
  assert.equal(isTaken(withDecisions(), withDecisions(made({ userId: 8 }), made()), sent), false);
});

test("another decision of my own, from another tab, is not the one that was sent", () => {
  for (const other of [{ decision: "reject" }, { comment: "See me" }, { assigneeId: 3 }]) {
    assert.equal(isTaken(withDecisions(), withDecisions(made(other)), sent), false);
  }
});

test("a comment is kept for its writer and request, even where storage is refused", () => {
  globalThis.window = {
    get sessionStorage() {
      throw new DOMException("Refused", "SecurityError");
    },
  };

  unsentComment(7, "a").write("See me");

  assert.deepEqual([unsentComment(7, "a").read(), unsentComment(8, "a").read(), unsentComment(7, "b").read()], ["See me", "", ""]);
});
