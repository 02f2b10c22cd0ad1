import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, mock, test } from "node:test";

import { Draft } from "#web/fill/draft.js";
import { draftStorage } from "#web/fill/draft_storage.js";
import { WebStorage } from "./web_storage.js";

const PAUSE_MS = 1200;
const MINUTE_MS = 60_000;

/** The API's one draft. While `held` is a promise, calls wait for it. */
class Server {
  saved = null;
  writes = [];
  isDown = false;
  held = null;

  put(values) {
    this.saved = { values, version: 1, savedAt: new Date().toISOString() };
  }

  call = async (method, { body } = {}) => {
    if (method !== "GET") this.writes.push(method);
    await this.held;
    if (this.isDown) throw new Error("unreachable");
    if (method === "PUT") this.put(body.values);
    if (method === "DELETE") this.saved = null;
    return this.saved;
  };
}

const storage = draftStorage("localStorage", { userId: 7, schId: 1 }, "survey");
let server, status;

beforeEach(() => {
  globalThis.window = { localStorage: new WebStorage() };
  mock.timers.enable({ apis: ["Date", "setTimeout"] });
  server = new Server();
});
afterEach(() => mock.timers.reset());

/** Opens or reloads the page. */
const open = (call = server.call) => Object.assign(new Draft(storage, call), { onStatus: (where) => (status = where) }).load();

/** Lets time pass, and the calls that start meanwhile go as far as they can. */
function wait(ms = PAUSE_MS) {
  mock.timers.tick(ms);
  return new Promise(setImmediate);
}

/** Gives a function that lets the server go on. */
function holdCalls() {
  const { promise, resolve } = Promise.withResolvers();
  server.held = promise;
  return resolve;
}

async function typeOffline(values) {
  const draft = await open();
  server.isDown = true;
  draft.save(values, 1);
  await wait();
  server.isDown = false;
  return draft;
}

describe("saving", () => {
  test("is on the device at once, and on the server alone after a pause in the typing", async () => {
    const draft = await open();
    draft.save({ a: "x" }, 1);
    await wait(PAUSE_MS - 1);
    draft.save({ a: "xy" }, 1);
    await wait(PAUSE_MS - 1);
    assert.deepEqual([storage.read().values, server.writes, status], [{ a: "xy" }, [], "device"]);

    await wait(1);
    assert.deepEqual([storage.read(), server.saved.values, status], [null, { a: "xy" }, "server"]);
  });

  test("keeps on the device what was typed while a save was on its way", async () => {
    const draft = await open();
    const release = holdCalls();
    draft.save({ a: "x" }, 1);
    await wait();
    draft.save({ a: "xy" }, 1);
    release();
    await wait(0);

    assert.deepEqual([storage.read().values, server.saved.values, status], [{ a: "xy" }, { a: "x" }, "device"]);
  });

  test("stays on the device while the server is down, until a flush sends it once", async () => {
    const draft = await typeOffline({ a: "x" });
    assert.deepEqual([storage.read().values, status], [{ a: "x" }, "device"]);

    draft.flush();
    await wait(0);
    draft.flush();
    await wait(0);
    assert.deepEqual([server.saved.values, server.writes], [{ a: "x" }, ["PUT", "PUT"]]);
  });

  test("does not pile up behind a save that waits", async () => {
    const draft = await open();
    const release = holdCalls();
    for (const a of ["x", "xy", "xyz", "last"]) {
      draft.save({ a }, 1);
      await wait();
    }
    release();
    await wait(0);

    assert.deepEqual([server.writes, server.saved.values], [["PUT", "PUT"], { a: "last" }]);
  });

  test("says so when the device cannot keep it", async () => {
    const draft = await open();
    globalThis.window = {};
    draft.save({ a: "x" }, 1);

    assert.equal(status, "nowhere");
  });

  test("never leaves the device for a draft without a server", async () => {
    (await open(null)).save({ a: "x" }, 1);
    await wait();

    assert.deepEqual((await open(null)).content, { values: { a: "x" }, version: 1 });
  });
});

describe("loading", () => {
  test("fails if the server cannot say what it has", async () => {
    server.isDown = true;

    await assert.rejects(open(), /unreachable/);
  });

  test("takes the server's draft on another device", async () => {
    server.put({ a: "elsewhere" });

    assert.deepEqual((await open()).content, { values: { a: "elsewhere" }, version: 1 });
  });

  test("takes the device's copy over the draft that it grew from, and sends it", async () => {
    server.put({ a: "old" });
    server.saved.savedAt = new Date(60 * MINUTE_MS).toISOString(); // The device's clock is behind.
    await typeOffline({ a: "new" });

    assert.deepEqual((await open()).content.values, { a: "new" });
    await wait(0);
    assert.deepEqual(server.saved.values, { a: "new" });
  });

  test("takes the device's copy over a save that closely follows it, which may be its own", async () => {
    await typeOffline({ a: "new" });
    server.put({ a: "sent earlier, arrived late" });

    assert.deepEqual((await open()).content.values, { a: "new" });
  });

  test("drops the device's copy for what another device saved later", async () => {
    await typeOffline({ a: "here" });
    await wait(MINUTE_MS);
    server.put({ a: "elsewhere" });

    assert.deepEqual([(await open()).content.values, storage.read()], [{ a: "elsewhere" }, null]);
  });
});

describe("submitting", () => {
  let draft;
  beforeEach(async () => {
    draft = await open();
    draft.save({ a: "x" }, 1);
  });

  test("without a reply keeps the request id through a reload, and the draft off the server", async () => {
    const requestId = draft.sending();
    await wait();
    const reloaded = await open();
    await wait();

    assert.deepEqual([reloaded.unconfirmed, reloaded.sending(), server.writes], [true, requestId, []]);
  });

  test("keeps the request id when an earlier save ends meanwhile", async () => {
    const release = holdCalls();
    await wait();
    const requestId = draft.sending();
    release();
    await wait(0);

    assert.equal(storage.read().requestId, requestId);
  });

  test("needs no call to remove the draft", async () => {
    await wait();
    draft.sending();
    draft.submitted();
    await wait();

    assert.deepEqual([server.writes, storage.read()], [["PUT"], null]);
  });

  test("drops a save that waits, and removes what a running one brings back", async () => {
    const release = holdCalls();
    await wait();
    draft.save({ a: "xy" }, 1);
    await wait();
    draft.sending();
    draft.submitted();
    release();
    await wait();

    assert.deepEqual([server.writes, server.saved], [["PUT", "DELETE"], null]);
  });

  test("that is refused leaves an ordinary draft", async () => {
    draft.sending();
    draft.refused();
    await wait(0);

    assert.deepEqual([draft.unconfirmed, server.saved.values], [false, { a: "x" }]);
  });

  test("that is refused says nothing about an earlier try without a reply", () => {
    draft.sending();
    draft.sending();
    draft.refused();

    assert.equal(draft.unconfirmed, true);
  });

  test("the next answer uses another request id", async () => {
    const requestId = draft.sending();
    await draft.discard();

    assert.notEqual(draft.sending(), requestId);
  });
});

test("discarding waits for a slow save, which cannot bring the draft back", async () => {
  const draft = await open();
  const release = holdCalls();
  draft.save({ a: "x" }, 1);
  await wait();
  draft.discard();
  await wait();
  assert.deepEqual(server.writes, ["PUT"]);

  release();
  await wait();
  assert.deepEqual([server.writes, server.saved, storage.read(), status], [["PUT", "DELETE"], null, null, "empty"]);
});

for (const [method, write] of [["PUT", (draft) => draft.save({ a: "old" }, 1)], ["DELETE", (draft) => draft.discard()]]) {
  test(`a ${method} that waits to be sent again is given up once more is typed`, async () => {
    const stop = mock.fn();
    const busy = (called, options) => (called === "GET" ? null : new Promise(() => options.onStart(null, stop)));
    write(await open(busy));
    await wait();
    const reopened = await open();
    assert.equal(stop.mock.callCount(), 0);

    reopened.save({ a: "new" }, 1);

    assert.equal(stop.mock.callCount(), 1);
  });
}
