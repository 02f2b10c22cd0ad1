import assert from "node:assert/strict";
import { test } from "node:test";

import { Inbox, isOutdated, topicsOf } from "#web/fill/inbox/topics.js";

const notice = (id, more) => ({ id, kind: "approved", formUuid: "leave", answerId: `answer ${id}`, read: false, ...more });

/** Serves `items` two to a page. */
function inboxOf(items) {
  const server = {
    async page(cursor) {
      const [from, to] = [Number(cursor), Number(cursor) + 2];
      const [waiting, unread] = [items.filter(({ kind }) => kind === "decide"), items.filter(({ kind, read }) => kind !== "decide" && !read)];
      return { items: structuredClone(items.slice(from, to)), nextCursor: to < items.length ? String(to) : null, waiting: waiting.length, unread: unread.length };
    },
    markRead: async (ids) => items.filter(({ id }) => ids.includes(id)).forEach((item) => (item.read = true)),
  };
  return new Inbox(server);
}

test("the notices about one answer or form are one topic, which shows the newest", () => {
  const items = [
    notice(1, { kind: "decide", answerId: "a" }),
    notice(2, { answerId: "a" }),
    notice(3, { kind: "due", answerId: null }),
    notice(4, { kind: "step_approved", answerId: "a" }),
    notice(5, { kind: "published", answerId: null, read: true }),
  ];

  const topics = topicsOf(items).map(({ key, latest, unreadIds }) => [key, latest.id, unreadIds]);

  assert.deepEqual(topics, [["a", 2, [2, 4]], ["leave", 3, [3]]]);
});

test("the news of a form is old once it is answered or closed, but not that of an approval", () => {
  const isOld = (kind, form) => isOutdated({ latest: notice(1, { kind }) }, [{ formUuid: "leave", state: "open", answered: false, ...form }]);

  assert.deepEqual([{}, { state: "not_open" }, { answered: true }, { state: "closed" }].map((form) => isOld("published", form)), [false, false, true, true]);
  assert.equal(isOld("approved", { answered: true }), false);
});

test("the news of a return is old once the request is corrected", () => {
  const isOld = (answers) => isOutdated({ latest: notice(1, { kind: "returned", answerId: "a" }) }, [], answers);
  const inState = (state) => [{ answerId: "a", returned: state === "returned" }];

  assert.deepEqual([inState("returned"), inState("waiting"), []].map(isOld), [false, true, false]);
});

test("an unread notice is found behind pages of read ones", async () => {
  const inbox = inboxOf([1, 2, 3, 4, 5, 6, 7].map((id) => notice(id, { read: id !== 5 })));
  await inbox.loadMore();
  assert.equal(inbox.unreadAhead(), 1);

  await inbox.loadMoreUnread();

  assert.deepEqual([inbox.unreadIds(), inbox.unreadAhead(), inbox.items.length], [[5], 0, 6]);
});

test("marking all as read reaches the pages that were not loaded, and leaves the requests", async () => {
  const items = [notice(0, { kind: "decide" }), ...[1, 2, 3, 4].map((id) => notice(id))];
  const inbox = inboxOf(items);
  await inbox.loadMore();

  await inbox.markAllRead();

  assert.deepEqual([items.map(({ read }) => read), inbox.unread], [[false, true, true, true, true], 0]);
});
