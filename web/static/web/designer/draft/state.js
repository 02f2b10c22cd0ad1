// The form being designed. Editors change `draft.doc` in place and then call `edited`, which is what undo
// and saving go by.

const MOST_UNDONE = 100;

export const draft = {
  /** The form as the server last gave it. */
  form: null,
  /** The dictionaries and quick apps that it can use. */
  choices: null,
  /** Who can see its answers, and the defaults of the settings for that, as the server last gave them. */
  readers: null,
  /** What the author changes: the parts of a definition. */
  doc: null,
  /** The field or group whose editor is open. */
  selected: null,
  tab: "questions",
};

const events = new EventTarget();

/**
 * "edit": the doc has changed. "replace": it is another object, so everything must be drawn again.
 * "arrange": the groups, their fields or the selection have changed. "status": `draft.form` or the saving has.
 * "problems": the server has judged the doc. "readers": `draft.readers` has changed.
 * "conditionsDropped": a field has gone, and so have the conditions on it.
 */
export const on = (name, listener) => events.addEventListener(name, listener);
export const emit = (name) => events.dispatchEvent(new Event(name));

export const allFields = () => draft.doc.groups.flatMap((group) => group.fields);
export const allBlocks = () => draft.doc.groups.flatMap((group) => [group, ...group.fields]);
export const groupOf = (block) => draft.doc.groups.find((group) => group === block || group.fields.includes(block));

let past = [];
let future = [];
let present;
let typingIn;

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

/** Starts afresh: undoing past this point could take back a colleague's work. */
export function adopt(doc) {
  [past, future] = [[], []];
  show({ json: JSON.stringify(doc), tab: draft.tab, key: draft.selected?.key });
}

/** A run of changes from one `input` is undone as one. */
export function edited(input) {
  const json = JSON.stringify(draft.doc);
  if (json === present) return;
  if (!input || input !== typingIn) past.push({ json: present, tab: draft.tab, key: draft.selected?.key });
  if (past.length > MOST_UNDONE) past.shift();
  [present, typingIn, future] = [json, input, []];
  emit("edit");
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push({ ...step, json: present });
  show(step);
}

function show({ json, tab, key }) {
  [present, typingIn] = [json, undefined];
  Object.assign(draft, { doc: JSON.parse(json), tab });
  draft.selected = allBlocks().findLast((block) => block.key === key) ?? null;
  emit("replace");
  emit("edit");
}

export function selectBlock(block) {
  draft.selected = block;
  emit("arrange");
}
