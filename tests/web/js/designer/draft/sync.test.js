// Two designers on one draft, with the real saving and merging. The server, the network and the page are stand-ins.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";

import { docOf } from "#web/designer/draft/diff.js";
import { DraftSync } from "#web/designer/draft/sync.js";
import { doc, field, group } from "../../factories.js";

const SEEDS = 150;
const STEPS = 120;

const refusal = (status, reason) => Object.assign(new Error(reason), { status, reason, errors: [] });
const fieldsOf = ({ groups }) => groups.flatMap(({ fields }) => fields);
/** Each thing that is typed is a word such as "w12", and no two are alike. */
const wordsIn = (value) => JSON.stringify(value ?? "").match(/\bw\d+\b/g) ?? [];

class Server {
  constructor(version) {
    const choice = field("c", { type: "radio", options: ["x", "y"].map((value) => ({ value, label: value })) });
    this.form = { ...doc(group("one", field("a"), field("b"), choice), group("two", field("d"))), revision: 1, version };
  }

  get = () => structuredClone(this.form);

  patch = ({ revision, ...parts }) => {
    if (revision !== this.form.revision) throw refusal(409, "stale_revision");
    Object.assign(this.form, structuredClone(parts), { revision: revision + 1 });
    this.form.name = this.form.name.trim();
    return this.get();
  };
}

/** A page, from its loading to its closing. `carry` takes each call to the server. */
class Tab {
  inUse = false;
  isBusy = false;

  constructor(server, { carry = async (call) => call(), choose = () => assert.fail("a clash"), browser = new Map() } = {}) {
    const form = server.get();
    this.draft = { form, doc: docOf(form) };
    const api = { get: () => carry(server.get), patch: (body) => carry(() => server.patch(JSON.parse(JSON.stringify(body)))) };
    const page = {
      isIdle: () => !this.inUse,
      wouldDisturb: () => this.inUse,
      show: (next) => (this.draft.doc = this.inUse ? assert.fail("the screen changed under the author's hands") : next),
      chooseWinner: choose,
      expectProblems: () => () => {},
      changed: (this.changed = () => (this.sync.localCopy ? browser.set(this, JSON.stringify(this.sync.localCopy)) : browser.delete(this))),
    };
    const left = [...browser].map(([owner, copy]) => ({ ...JSON.parse(copy), forget: () => browser.delete(owner) }));
    this.sync = new DraftSync(this.draft, api, page, left);
  }

  async save(options) {
    this.isBusy = true;
    await this.sync.save(options).catch((error) => (error.status === 0 ? this.sync.failed("lost") : Promise.reject(error)));
    this.isBusy = false;
  }
}

async function run(seed) {
  let state = seed;
  const below = (count) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
  const pick = (list) => list[below(list.length)];
  const server = new Server(seed % 2);
  const onTheWay = [];
  /** Who typed each word that nobody has knowingly given up: typed over, deleted, or chosen against. */
  const owed = new Map();
  const giveUp = (value) => wordsIn(value).forEach((word) => owed.delete(word));
  const confirmed = new Set();
  let [typed, isCalm] = [0, false];

  function open(person) {
    const tab = new Tab(server, {
      browser: person.browser,
      carry: (call) => (isCalm ? Promise.resolve().then(call) : new Promise((resolve, reject) => onTheWay.push({ call, resolve, reject, isAwaited: () => person.tab === tab }))),
      choose(clashes) {
        const winner = pick(isCalm ? ["mine", "theirs"] : ["mine", "theirs", undefined]);
        for (const { name, mine, theirs } of clashes) if (winner && !["(order)", "(group)"].includes(name)) giveUp(winner === "mine" ? theirs : mine);
        return winner;
      },
    });
    person.tab = tab;
    return tab.save({ asked: true });
  }

  /** A call reaches the server, or not; or its reply reaches the page, or not. */
  function travel() {
    const [trip] = onTheWay.splice(below(onTheWay.length), 1);
    if (!trip) return;
    if (below(6) === 0) return trip.isAwaited() && trip.reject(refusal(0, "unreachable"));
    if (trip.deliver) return trip.isAwaited() && trip.deliver();
    try {
      const reply = trip.call();
      onTheWay.push({ ...trip, deliver: () => trip.resolve(reply) });
    } catch (error) {
      onTheWay.push({ ...trip, deliver: () => trip.reject(error) });
    }
  }

  function edit(person) {
    const { doc: shown } = person.tab.draft;
    const word = () => (owed.set(`w${++typed}`, person), `w${typed}`);
    const type = (target, name, tail = "") => (giveUp(target[name]), (target[name] = word() + tail));
    const insert = (list, item) => list.splice(below(list.length + 1), 0, item);
    const takeFrom = (list) => list.splice(below(list.length), 1)[0];
    const { fields } = pick(shown.groups);
    const [some, options] = [pick(fields), fieldsOf(shown).find((each) => each.options)?.options];
    pick([
      () => type(shown, "name", " "),
      () => type(shown.settings, pick(["maxAnswers", "oncePer"])),
      () => type(pick(shown.groups), "title"),
      () => some && type(some, "label"),
      () => some && type(some, "help"),
      () => some && type(some, "key"),
      () => options && type(pick(options), "label"),
      () => options && insert(options, { value: `o${typed}`, label: word() }),
      () => insert(fields, field(`f${typed}`, { label: word() })),
      () => insert(shown.groups, { ...group(`g${typed}`), title: word() }),
      () => some && insert(pick(shown.groups).fields, takeFrom(fields)),
      () => insert(shown.groups, takeFrom(shown.groups)),
      () => some && giveUp(takeFrom(fields)),
      () => shown.groups.length > 2 && giveUp(takeFrom(shown.groups)),
    ])();
    if (!shown.groups.length) shown.groups.push(group("again"));
    person.tab.changed();
  }

  function apply(tab) {
    const changes = structuredClone(tab.sync.waiting);
    for (const { to } of changes) confirmed.add(to);
    return tab.save({ asked: true, look: true, apply: changes });
  }

  function check(people) {
    const stored = wordsIn(server.form);
    const keys = fieldsOf(server.form).map(({ key }) => key);
    assert.deepEqual([...new Set(keys)], keys, `seed ${seed}: a question is there twice`);
    if (server.form.version) assert.deepEqual(wordsIn(server.form.settings).filter((word) => !confirmed.has(word)), [], `seed ${seed}: in effect unasked`);
    const missing = [...owed].filter(([word, person]) => people.includes(person) && !stored.includes(word));
    assert.deepEqual(missing.map(([word]) => word), [], `seed ${seed}: lost under "Saved"`);
  }

  const people = [{ browser: new Map() }, { browser: new Map() }];
  people.forEach(open);
  for (let step = 0; step < STEPS; step++) {
    const person = pick(people);
    const { tab } = person;
    const chance = below(100);
    if (chance < 28) edit(person);
    else if (chance < 70) travel();
    else if (chance < 74) open(person);
    else if (chance < 80) tab.inUse = !tab.inUse;
    else if (!tab.isBusy) chance < 84 ? apply(tab) : tab.save({ look: chance < 88, asked: chance > 93 });
    await settled();
    check(people.filter((each) => each.tab.sync.state === "saved"));
  }

  isCalm = true;
  while (onTheWay.length) await settled(travel());
  for (const { tab } of [...people, ...people, ...people]) await apply(Object.assign(tab, { inUse: false }));
  assert.deepEqual(people.map(({ tab, browser }) => [tab.sync.state, browser.size]), [["saved", 0], ["saved", 0]], `seed ${seed}`);
  for (const { tab } of people) assert.deepEqual(tab.draft.doc.groups, server.form.groups, `seed ${seed}: the screen is not the draft`);
  check(people);
}

test("through random edits, lost replies and reloads, nothing typed is lost unannounced", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) await run(seed);
});

/** Loses the reply to the next call, which arrives. */
function losingOnce() {
  let hasLost = false;
  return async (call) => {
    const reply = call();
    if (hasLost) return reply;
    hasLost = true;
    throw refusal(0, "unreachable");
  };
}

test("what is typed back after a lost reply is saved, though a colleague has saved meanwhile", async () => {
  const server = new Server(0);
  const tab = new Tab(server, { carry: losingOnce() });
  tab.draft.doc.name = "Trip ";
  await tab.save();
  tab.draft.doc.name = "Survey";
  server.patch({ revision: 2, description: "Theirs" });

  await tab.save();

  assert.deepEqual([server.form.name, server.form.description, tab.sync.state], ["Survey", "Theirs", "saved"]);
});

test("a save that arrives after its page has gone cannot undo what was typed back", async () => {
  const [server, browser, late] = [new Server(0), new Map(), []];
  const tab = new Tab(server, { browser, carry: (call) => new Promise(() => late.push(call)) });
  tab.draft.doc.name = "Trip";
  tab.save();
  await settled();
  tab.draft.doc.name = "Survey";
  tab.changed();

  await new Tab(server, { browser }).save();

  assert.throws(late[0], /stale_revision/);
});

test("a change to what a colleague has changed out of my sight is a clash", async () => {
  const server = new Server(0);
  const tab = Object.assign(new Tab(server), { inUse: true });
  server.patch({ revision: 1, description: "Theirs" });
  tab.draft.doc.name = "Mine";
  await tab.save();
  assert.deepEqual([tab.sync.state, tab.sync.hasNews, tab.draft.doc.description, server.form.description], ["saved", true, undefined, "Theirs"]);

  tab.draft.doc.description = "Mine";
  await tab.save();

  assert.deepEqual([tab.sync.state, server.form.description], ["clashing", "Theirs"]);
});

test("settings wait once a colleague has published the form", async () => {
  const server = new Server(0);
  const tab = new Tab(server);
  server.form.version = 1;
  tab.draft.doc.settings.maxAnswers = 1;

  await tab.save();

  assert.deepEqual([tab.sync.state, server.form.settings], ["waiting", {}]);
});

test("a published form's steps wait to be applied, and take a renamed question with them", async () => {
  const server = new Server(1);
  const { patch } = server;
  server.form.settings.steps = [{ name: "Head", by: "gradeHead", if: "FILLED({a})" }];
  server.patch = (body) => {
    const next = { ...server.form, ...body };
    if (next.settings.steps[0].if === `FILLED({${fieldsOf(next)[0].key}})`) return patch(body);
    throw Object.assign(refusal(400, "invalid"), { errors: [{ field: "settings.steps[0].if", msg: "No such question." }] });
  };
  const tab = new Tab(server);
  fieldsOf(tab.draft.doc)[0].key = "z";
  tab.draft.doc.settings.steps[0].if = "FILLED({z})";

  await tab.save();
  assert.deepEqual([tab.sync.state, server.form.revision], ["invalid", 1]);

  await tab.save({ apply: tab.sync.waiting });
  assert.deepEqual([tab.sync.state, fieldsOf(server.form)[0].key], ["saved", "z"]);
});

test("settings that could not be applied say so", async () => {
  const tab = new Tab(new Server(1), { carry: () => Promise.reject(refusal(0, "unreachable")) });
  tab.draft.doc.settings.maxAnswers = 1;

  await tab.save({ look: true, apply: tab.sync.waiting });

  assert.equal(tab.sync.state, "failed");
});

test("a closed tab's work waits for the control in use, and is kept meanwhile", async () => {
  const [server, browser] = [new Server(0), new Map()];
  const closed = new Tab(server, { browser });
  closed.draft.doc.name = "Trip";
  closed.changed();
  const tab = Object.assign(new Tab(server, { browser }), { inUse: true });

  await tab.save({ asked: true });
  assert.deepEqual([tab.sync.state, browser.size], ["saving", 1]);

  await Object.assign(tab, { inUse: false }).save();
  assert.deepEqual([tab.sync.state, browser.size, server.form.name], ["saved", 0, "Trip"]);
});
