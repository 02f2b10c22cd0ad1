// Every change is written to the device at once and to the server a moment later. The device's copy goes
// as soon as the server has it, so that little stays on a shared device.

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
    this.calls = Promise.resolve();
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
    this.content = { values, version };
    this.onStatus(this.keep() ? "device" : "nowhere");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), SYNC_DELAY_MS);
  }

  keep() {
    const requestId = this.unconfirmed ? this.requestId : null;
    return this.storage.write({ ...this.content, requestId, savedAt: this.savedAt });
  }

  sync() {
    clearTimeout(this.timer);
    const { content } = this;
    // A draft that may have become an answer stays on this device, which knows its request id.
    if (!this.server || !content || this.unconfirmed) return;
    this.call("PUT", content).then((saved) => {
      if (!saved || !this.content) return;
      this.savedAt = saved.savedAt;
      if (content === this.content && !this.unconfirmed) {
        this.storage.clear();
        this.onStatus("server");
      } else this.keep();
    });
  }

  /** Sends what the server lacks, without waiting for a pause in the typing. */
  flush() {
    if (this.storage.read()) this.sync();
  }

  /** One after the other, so that a slow save cannot undo a later one. Gives null if it fails. */
  call(method, body) {
    const send = () => this.server(method, { body, quietly: true });
    this.calls = this.calls.then(send).catch(() => null);
    return this.calls;
  }

  /** Gives the id to send it under, kept so that a retry after a reload makes no second answer. */
  sending() {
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

  discard() {
    clearTimeout(this.timer);
    this.content = null;
    this.renewRequestId();
    this.storage.clear();
    this.onStatus("empty");
    return this.server ? this.call("DELETE") : this.calls;
  }
}
