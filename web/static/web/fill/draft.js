// Every change is written to the device at once and to the server a moment later. The device's copy goes
// as soon as the server has it, so that little stays on a shared device.

import { callQueue } from "../lib/api.js";

const SYNC_DELAY_MS = 1200;
const OWN_SAVE_MS = 60000;

/**
 * Whether another device has worked on the draft since this one kept its copy. A save that closely follows
 * the copy may be this device's own, of older values, whose reply never came.
 */
function isOvertaken(kept, saved) {
  return Boolean(saved) && saved.savedAt !== kept.savedAt && Date.parse(saved.savedAt) > kept.at + OWN_SAVE_MS;
}

function newRequestId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Each ends the retries of a write. Drafts share them, since one subject's draft may be opened twice. */
const retries = new Set();

/** A write that is repeated minutes later must not undo what was typed since. */
function stopRetrying() {
  retries.forEach((stop) => stop());
  retries.clear();
}

export class Draft {
  /** `storage` is a `draftStorage`. For a draft that the server keeps too, `server(method, options)` calls the API on it. */
  constructor(storage, server = null) {
    this.storage = storage;
    this.server = server;
    this.content = null;
    this.requestId = newRequestId();
    /** Whether it was sent under `requestId` with no reply, and so may have arrived. */
    this.unconfirmed = false;
    /** When the server saved the draft that this one grew from. */
    this.savedAt = null;
    this.onStatus = () => {};
    this.enqueue = callQueue();
    /** The save that waits for its turn, if any. */
    this.queued = null;
    /** Saves that are on their way or got no reply. They may reach the server after a submit. */
    this.unsettled = 0;
    /** The content of the last save that the server confirmed. */
    this.onServer = null;
  }

  /** Fails if the server cannot say: an empty form would overwrite the draft that it has. */
  async load() {
    const kept = this.storage.read();
    if (kept && kept.requestId) Object.assign(this, { requestId: kept.requestId, unconfirmed: true });
    const saved = this.server && (await this.server("GET"));
    this.savedAt = saved && saved.savedAt;
    const found = kept && !isOvertaken(kept, saved) ? kept : saved;
    this.content = found ? { values: found.values, version: found.version } : null;
    if (kept && found === kept) this.sync();
    else this.storage.clear();
    return this;
  }

  save(values, version) {
    stopRetrying();
    this.content = { values, version };
    this.onStatus(this.keep() ? "device" : "nowhere");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), SYNC_DELAY_MS);
  }

  keep() {
    const requestId = this.unconfirmed ? this.requestId : null;
    return this.storage.write({ ...this.content, requestId, savedAt: this.savedAt });
  }

  /** At most one save runs and one waits, however long the server is busy. */
  sync() {
    clearTimeout(this.timer);
    // A draft that may have become an answer stays on this device, which knows its request id.
    if (!this.server || !this.content || this.unconfirmed || this.queued) return;
    const turn = (this.queued = {});
    this.inTurn(() => turn === this.queued && this.put());
  }

  async put() {
    const { content } = this;
    this.queued = null;
    if (content === this.onServer) return;
    this.unsettled += 1;
    const saved = await this.write("PUT", { body: content, quietly: true });
    this.unsettled -= 1;
    this.onServer = content;
    if (!this.content) return;
    this.savedAt = saved.savedAt;
    if (content === this.content && !this.unconfirmed) {
      this.storage.clear();
      this.onStatus("server");
    } else this.keep();
  }

  write(method, options) {
    return this.server(method, { ...options, onStart: (cancel, stop) => retries.add(stop) });
  }

  /** Drops the saves that have not been sent. The device has their values. */
  stopSaving() {
    clearTimeout(this.timer);
    this.queued = null;
    stopRetrying();
  }

  /** Sends what the server lacks, without waiting for a pause in the typing. */
  flush() {
    if (this.storage.read()) this.sync();
  }

  /** One after the other, so that a slow save cannot undo a later one. It never fails. */
  inTurn(call) {
    return this.enqueue(call).catch(() => null);
  }

  /** Gives the id to send it under, kept so that a retry after a reload makes no second answer. */
  sending() {
    this.stopSaving();
    this.retrying = this.unconfirmed;
    this.unconfirmed = true;
    this.keep();
    return this.requestId;
  }

  /** A refusal speaks only for its own try: an earlier one that got no reply may still be stored. */
  refused() {
    this.unconfirmed = this.retrying;
    this.sync();
  }

  renewRequestId() {
    Object.assign(this, { requestId: newRequestId(), unconfirmed: false });
  }

  /** The submit has removed the server's copy, unless a save came after it, or after an earlier try. */
  submitted() {
    this.empty();
    if (this.unsettled || this.retrying) this.inTurn(() => this.write("DELETE", { quietly: true }));
  }

  discard() {
    this.empty();
    return this.inTurn(() => this.server && this.write("DELETE"));
  }

  empty() {
    this.stopSaving();
    this.content = null;
    this.renewRequestId();
    this.storage.clear();
    this.onStatus("empty");
  }
}
