// Sorts the inbox's notices by what they are about, so that the home page shows each thing once.

/** One topic for each answer or form, newest first: { key, latest, unreadIds }. */
export function topicsOf(items) {
  const topics = new Map();
  for (const item of items.filter(({ kind }) => kind !== "decide")) {
    const key = item.answerId || item.formUuid;
    if (!topics.has(key)) topics.set(key, { key, latest: item, unreadIds: [] });
    if (!item.read) topics.get(key).unreadIds.push(item.id);
  }
  return Array.from(topics.values());
}

/** The news of a form is old once it is answered or closed, and that of a return once the request has moved on. */
export function isOutdated({ latest }, forms, answers) {
  if (latest.kind === "returned") return answers.some(({ answerId, returned }) => answerId === latest.answerId && !returned);
  const form = latest.kind === "published" && forms.find(({ formUuid }) => formUuid === latest.formUuid);
  return Boolean(form) && (form.answered || !["open", "not_open"].includes(form.state));
}

/** The pages of the inbox that have been read so far. */
export class Inbox {
  /** `server` is { page(cursor), markRead(ids) }. */
  constructor(server) {
    Object.assign(this, { server, items: [], cursor: null, waiting: 0, unread: 0 });
  }

  async loadMore() {
    const { items, nextCursor, waiting, unread } = await this.server.page(this.cursor);
    const known = new Set(this.items.map(({ id }) => id));
    Object.assign(this, { items: [...this.items, ...items.filter(({ id }) => !known.has(id))], cursor: nextCursor, waiting, unread });
  }

  requests() {
    return this.items.filter(({ kind }) => kind === "decide");
  }

  unreadIds() {
    return this.items.filter(({ kind, read }) => kind !== "decide" && !read).map(({ id }) => id);
  }

  /** How many unread notices are on later pages. */
  unreadAhead() {
    return this.cursor ? Math.max(0, this.unread - this.unreadIds().length) : 0;
  }

  /** Goes past the pages that hold none. */
  async loadMoreUnread() {
    const before = this.unreadIds().length;
    while (this.unreadAhead() && this.unreadIds().length === before) await this.loadMore();
  }

  async markRead(ids) {
    if (!ids.length) return;
    await this.server.markRead(ids);
    const marked = this.items.filter(({ id, read }) => !read && ids.includes(id));
    for (const item of marked) item.read = true;
    this.unread -= marked.length;
  }

  /** A page at a time, as the server takes only so many ids in one call. */
  async markAllRead() {
    await this.markRead(this.unreadIds());
    while (this.unreadAhead()) {
      await this.loadMore();
      await this.markRead(this.unreadIds());
    }
  }
}
