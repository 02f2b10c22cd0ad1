// The colleagues with whom a form is shared.

import { ApiError } from "../lib/api.js";
import { badge, button, iconButton, select } from "../lib/console/components.js";
import { admin, context } from "../lib/console/context.js";
import { LEADER_WORDS, chooseSchools, fixedRow, isFixed, onPlatform, schoolsLine } from "../lib/console/forms/bureau_shares.js";
import { staffSearch } from "../lib/console/forms/staff_search.js";
import { guardLeaving } from "../lib/console/place/header.js";
import { confirm, openDialog } from "../lib/dialog.js";
import { el, put, uniqueId } from "../lib/dom.js";
import { gettext, pgettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";

/** From the weakest to the strongest. */
const LEVELS = {
  count: { label: pgettext("share", "Counts only"), allows: gettext("Sees totals and charts, but no names and no single answers.") },
  read: { label: pgettext("share", "Can read"), allows: gettext("Reads and exports every answer, and sees who is missing. Sensitive values stay masked.") },
  handle: { label: pgettext("share", "Can handle"), allows: gettext("Reads every answer, sensitive values too; handles, edits and deletes answers, and sends reminders.") },
  manage: { label: pgettext("share", "Can manage"), allows: gettext("Becomes a manager: handles the answers, and changes, publishes, shares or deletes the form.") },
};

const WORDS = onPlatform
  ? LEADER_WORDS
  : {
      intro: gettext("A share gives a colleague rights on this form alone. Those who only fill it in need the link, not a share."),
      add: gettext("Add a colleague"),
      nobody: gettext("No member of staff has this name."),
    };

const accessOf = (shares, userId) => shares.find((share) => share.userId === userId)?.access;
const rank = (access) => Object.keys(LEVELS).indexOf(access);
const hasManager = (shares) => shares.some(({ access }) => access === "manage");
const terms = (shares) => String(shares.filter((share) => !isFixed(share)).map(({ userId, access, schools }) => [userId, access, schools].join()).sort());
const alike = (one, other) => terms(one) === terms(other);

/** A promise of the editor. Whoever is added starts at the level `offered`. `onSaved({ isOwnChanged })` follows each save. */
export async function sharesEditor({ formUuid }, { offered = "read", onSaved }) {
  const path = `forms/${formUuid}/shares`;
  let stored = await admin.get(path);
  /** What was last sent and got no reply, so the server may or may not have it. */
  let unconfirmed;
  /** By user id, without `access` for a removal. Kept apart from `stored`, so that they outlive a colleague's save. */
  const edits = new Map();
  const list = el("ul.shares", { "aria-label": gettext("Shared with") });
  const search = staffSearch(add, (userId) => Boolean(accessOf(wanted(), userId)), WORDS);
  const problem = el("p.problem", { role: "alert" });
  const tools = el(".row", {}, button(gettext("Save"), async () => (await submit()) && onSaved(saved), { look: "primary" }), button(gettext("Cancel"), discard), el("span.hint", {}, gettext("Not saved")));
  /** What the last save did. */
  let saved;

  const wanted = () => [...new Map([...stored.items.filter((share) => !isFixed(share)).map((share) => [share.userId, share]), ...edits]).values()].filter(({ access }) => access);
  const givesUpOwn = () => rank(accessOf(wanted(), context.userId)) < rank(accessOf(stored.items, context.userId));
  const holdsWork = () => Boolean(unconfirmed) || !alike(wanted(), stored.items);
  const offerSaving = () => (tools.hidden = !edits.size);

  function draw() {
    offerSaving();
    const nobody = el("li.hint", {}, gettext("It is shared with nobody yet."));
    const rows = [...stored.items.filter(isFixed).map((share) => fixedRow(share, LEVELS[share.access])), ...wanted().map(row)];
    put(list, rows.length ? rows : nobody);
  }

  async function add(person) {
    const schools = onPlatform ? await chooseSchools(person, stored.schools) : undefined;
    if (onPlatform && !schools) return;
    edits.set(person.userId, { userId: person.userId, name: person.name, schools, access: stored.levels.includes(offered) ? offered : stored.levels[0] });
    draw();
    list.querySelector(`[data-user="${person.userId}"] select`).focus();
  }

  function row(share) {
    const allows = el("p.hint", { id: uniqueId() }, LEVELS[share.access].allows);
    function edit(change) {
      edits.set(share.userId, { ...share, ...edits.get(share.userId), ...change });
      offerSaving();
    }
    function onchange({ target: { value: access } }) {
      edit({ access });
      put(allows, LEVELS[access].allows);
    }
    function remove() {
      edits.set(share.userId, { userId: share.userId });
      offerSaving();
      // The row keeps its place, or a double tap would remove the next person too.
      put(element, el("s.hint", {}, share.name), el("p.hint", { tabindex: -1 }, gettext("Will be removed when you save."))).lastChild.focus();
    }
    const levels = stored.levels.map((level) => [level, LEVELS[level].label]);
    const element = el(
      "li",
      { "data-user": share.userId },
      el("strong", {}, share.name, " ", share.userId === context.userId && badge(pgettext("share", "Me"))),
      select(levels, share.access, { "aria-label": gettext("What %(name)s may do", share), "aria-describedby": allows.id, onchange }),
      iconButton("close", gettext("Remove %(name)s", share), remove, { look: "quiet" }),
      allows,
      share.schools && schoolsLine(share, stored.schools, (schools) => edit({ schools })),
    );
    return element;
  }

  function agreed() {
    const warnings = [
      givesUpOwn() && gettext("You are giving up your own rights on this form, and may not be able to take them back."),
      hasManager(stored.items) && !hasManager(wanted()) && gettext("The form will have no manager. A school admin can name a new one."),
    ].filter(Boolean);
    return !warnings.length || confirm({ title: gettext("Save these shares?"), message: warnings.join(" "), action: gettext("Save anyway"), danger: true });
  }

  async function send() {
    const [items, earlier] = [wanted(), unconfirmed];
    try {
      stored = await admin.put(path, { revision: stored.revision, items: items.map(({ userId, access, schools }) => ({ userId, access, schools })) });
    } catch (error) {
      if (error.status === 0 || error.status >= 500) unconfirmed = items;
      // The earlier save may already have taken away my right to share.
      if (earlier && givesUpOwn() && [403, 404].includes(error.status)) return;
      if (error.reason !== "stale_revision") throw error;
      stored = await admin.get(path);
      if (earlier && alike(stored.items, earlier)) return send();
      draw();
      throw new ApiError({ msg: gettext("Someone else has just changed the shares. Their changes and yours are shown together: check them and save again.") });
    }
  }

  function showStored() {
    edits.clear();
    unconfirmed = undefined;
    put(problem);
    draw();
  }

  /** Gives whether the shares are saved. */
  async function submit() {
    if (!(await agreed())) return false;
    saved = { isOwnChanged: edits.has(context.userId) };
    try {
      if (holdsWork()) await send();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      put(problem, error.message);
      return false;
    }
    showStored();
    toast(gettext("The shares are saved."));
    return true;
  }

  async function discard() {
    // A save whose reply was lost may have arrived all the same.
    if (unconfirmed) await onSaved({ isOwnChanged: edits.has(context.userId) });
    stored = await admin.get(path);
    showStored();
  }

  async function settle() {
    const actions = [{ label: gettext("Keep editing") }, { label: gettext("Discard"), result: "discard" }, { label: gettext("Save"), result: "save", kind: "primary" }];
    const choice = await openDialog({ title: gettext("Save these shares?"), actions }).closed;
    if (choice !== "save") return choice === "discard";
    if (!(await submit())) return false;
    if (saved.isOwnChanged) onSaved(saved); // The page that was asked for may no longer open.
    return !saved.isOwnChanged;
  }

  draw();
  guardLeaving({ holdsWork, settle });
  return el(".stack", {}, el("p.hint", {}, WORDS.intro), search, list, problem, tools);
}
