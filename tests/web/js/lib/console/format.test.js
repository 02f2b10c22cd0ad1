import assert from "node:assert/strict";
import { test } from "node:test";

import { formatList, formatShare } from "#web/lib/console/format.js";

const setLanguage = (lang) => (globalThis.document = { documentElement: { lang } });

test("a list is joined in the page's language", () => {
  setLanguage("en");
  assert.equal(formatList(["A", "B", "C"]), "A, B, and C");

  setLanguage("zh-hans");
  assert.equal(formatList(["甲", "乙", "丙"]), "甲、乙和丙");
  assert.equal(formatList(["甲", "乙", "丙"], "narrow"), "甲、乙、丙");
});

test("a share is 100% only of all, and 0% only of none", () => {
  setLanguage("en");
  const shares = [0, 1, 33333, 99999, 100000].map((part) => formatShare(part, 100000));

  assert.deepEqual(shares, ["0%", "0.1%", "33.3%", "99.9%", "100%"]);
  assert.equal(formatShare(0, 0), "0%");
});
