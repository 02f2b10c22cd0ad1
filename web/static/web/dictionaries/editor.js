// One dictionary. Unlike a form's draft, it is saved only when asked: other people's forms depend on it.

import { button, control, showProblem } from "../lib/console/components.js";
import { admin } from "../lib/console/context.js";
import { deepEqual } from "../lib/console/equality.js";
import { markedLabel } from "../lib/console/options/text.js";
import { ApiError } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { levelEditor, placeOf } from "./levels.js";
import { usageView } from "./usage.js";

const MOST_LISTED = 200;

/** `saved` is called once `dictionary` holds what the server has now. */
export function dictionaryEditor(dictionary, saved) {
  const usage = usageView(dictionary);
  const card = dictionary.editable ? editable(dictionary, () => (saved(), usage.reload())) : provided(dictionary);
  return el(".stack", {}, card, usage.element);
}

function provided({ code, name, items }) {
  async function adapt() {
    await admin.post("dicts", { code, name, items });
    location.reload();
  }
  const advice = gettext("The platform provides this dictionary. If your school makes its own, your forms use that instead.");
  return el(
    "section.card.stack",
    {},
    el("h2.heading", {}, name),
    el(".notice.info", {}, el("p", {}, advice), button(gettext("Make our own"), adapt, { look: "small" })),
    el("ul.row", {}, items.slice(0, MOST_LISTED).map((item) => el("li.badge", {}, markedLabel(item))), items.length > MOST_LISTED && el("li", {}, "…")),
  );
}

function editable(dictionary, saved) {
  const path = `dicts/${dictionary.code}`;
  const items = structuredClone(dictionary.items);
  const name = el("input.input", { value: dictionary.name, oninput: changed });
  const heading = el("h2.heading.truncated", {}, dictionary.name);
  const nameControl = control(gettext("Name"), name);
  const state = el("span.hint", { role: "status" });
  const problems = el("p.problem", { role: "alert" });
  let deleted = false;
  /** What was sent and got no reply, so the server may have it. */
  let unconfirmed = [];

  const entered = () => ({ name: name.value, items });
  const holds = (stored, content) => deepEqual({ name: stored.name, items: stored.items }, content);
  const unsaved = () => !deleted && (unconfirmed.length > 0 || !holds(dictionary, entered()));
  window.addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());

  function changed() {
    put(state, unsaved() && gettext("Not saved"));
  }

  function show(errors) {
    showProblem(nameControl, errors.find(({ field }) => field === "name")?.msg ?? "");
    problems.textContent = errors.filter(({ field }) => field !== "name").slice(0, 10).map(({ field, msg }) => (placeOf(field, items) ? gettext("“%(label)s”: %(warning)s", { label: placeOf(field, items), warning: msg }) : msg)).join(" ");
  }

  async function save(revision) {
    const sent = structuredClone(entered());
    try {
      Object.assign(dictionary, await admin.put(path, { ...sent, revision }));
    } catch (error) {
      if (error.reason === "stale_revision") {
        const stored = await admin.get(path);
        return (unconfirmed.some((each) => holds(stored, each)) || (await mayOverwrite())) && save(stored.revision);
      }
      if (error.status === 0 || error.status >= 500) unconfirmed.push(sent);
      if (!(error instanceof ApiError && error.errors.length)) throw error;
      return show(error.errors);
    }
    unconfirmed = [];
    show([]);
    put(heading, dictionary.name);
    changed();
    saved();
    return toast(gettext("Saved. A form shows the change once it is published again."));
  }

  const mayOverwrite = () =>
    confirm({
      title: gettext("Someone else has changed this dictionary"),
      message: gettext("Saving replaces their changes with yours. To see theirs first, cancel and open this page in another tab."),
      action: gettext("Save anyway"),
      danger: true,
    });

  async function remove() {
    const title = gettext("Delete “%(name)s”?", dictionary);
    const message = gettext("This cannot be undone. Published versions keep the options that they have.");
    if (!(await confirm({ title, message, action: gettext("Delete"), danger: true }))) return;
    await admin.delete(path);
    deleted = true;
    location.assign("/admin/dicts");
  }

  return el(
    "section.card.stack",
    {},
    el(
      ".row",
      {},
      heading,
      el("span.hint", {}, dictionary.code),
      el(".row.push", {}, state, button(gettext("Delete"), remove, { look: "danger" }), button(gettext("Save"), () => save(dictionary.revision), { look: "primary" })),
    ),
    problems,
    nameControl,
    levelEditor(items, changed),
  );
}
