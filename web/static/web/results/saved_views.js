// Views of the table or of the pivot that are saved by name.

import { badge, button, checkbox, control, guarded, icon, iconButton, loadInto } from "../lib/console/components.js";
import { admin } from "../lib/console/context.js";
import { ask, problemAt } from "../lib/console/input_dialog.js";
import { confirm, openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { contentsOf, isSameView, parametersOf } from "./filters/view_contents.js";

const NAME_LENGTH = 40;

/**
 * A button that lists, opens and saves the views of one `kind`, "table" or "pivot". `current()` gives the address
 * parameters of what the page shows. `apply(parameters)` gets all that a view can hold, with null for those that it lacks.
 */
export function savedViews(form, kind, { current, apply }) {
  const place = { formUuid: form.formUuid, kind };
  const list = el("div", { tabindex: -1 });
  let dialog;

  const refresh = () =>
    loadInto(list, async () => {
      const { items } = await admin.get("data/views", place);
      if (!items.length) return el("p.hint", {}, gettext("Set the page up as you need it, and save it under a name. Next time it is one tap away."));
      return el("ul.saved-views", {}, items.map(row));
    });

  function row(view) {
    const isShown = isSameView(view, contentsOf(current()));
    const whose = view.mine ? view.shared && gettext("Shown to colleagues") : gettext("From %(name)s", { name: view.ownerName });
    const words = el("span", {}, el("strong", {}, view.name), whose && el("span.hint", {}, whose));
    const change = (symbol, label, run) => iconButton(symbol, label, () => run(view).finally(() => refresh().then(() => list.focus())), { look: "quiet" });
    return el(
      "li",
      {},
      el("button", { type: "button", "aria-current": isShown || null, onclick: guarded(() => open(view)) }, icon(isShown ? "check" : "bookmark"), words, view.problem && badge(gettext("Out of date"), "warn")),
      view.mine && change("edit", gettext("Change “%(name)s”", view), edit),
      view.mayDelete && change("delete", gettext("Delete “%(name)s”", view), remove),
    );
  }

  async function open(view) {
    if (view.problem && !(await confirm({ title: view.name, message: view.problem, action: gettext("Open it to correct it") }))) return;
    dialog.close();
    apply(parametersOf(view));
  }

  /** `submit` gets the name, whether it is shared, and the views as they are now. */
  async function askName({ title, view, more, submit }) {
    const { mayShare } = await admin.get("data/views", place);
    const input = el("input.input", { type: "text", maxlength: NAME_LENGTH, autocomplete: "off", autofocus: true, value: view?.name ?? "" });
    const sharing = mayShare && checkbox(gettext("Show it to colleagues too"), { checked: Boolean(view?.shared) });
    const hint = gettext("They see its name, and only the answers that they may see anyway.");
    const name = control(gettext("Name of the view"), input);
    name.append(el(".stack.tight.view-options", {}, more, sharing && [sharing, el("p.hint", {}, hint)]));
    function send() {
      if (!input.value.trim()) throw problemAt("name", gettext("Give the view a name."));
      return submit({ name: input.value.trim(), shared: sharing && sharing.control.checked });
    }
    return ask({ title, controls: { name }, action: gettext("Save"), submit: send });
  }

  async function create(named) {
    const contents = contentsOf(current());
    try {
      return await admin.post("data/views", { ...place, ...named, ...contents });
    } catch (error) {
      const same = error.reason === "name_taken" && (await admin.get("data/views", place)).items.find(({ mine, name }) => mine && name === named.name);
      if (!same) throw error;
      const message = gettext("Replace it with what the page shows now?");
      if (!(await confirm({ title: error.message, message, action: gettext("Replace") }))) return false;
      // Replacing a view must not take it away from colleagues unasked.
      return admin.patch(`data/views/${same.viewId}`, { ...contents, shared: named.shared || same.shared });
    }
  }

  async function save() {
    const asksAgain = contentsOf(current()).filters.some(({ op }) => !op);
    const more = asksAgain && el("p.notice.info", {}, gettext("A sensitive value is not saved. The view asks for it when it is opened."));
    const saved = await askName({ title: gettext("Save this view"), more, submit: create });
    if (saved) toast(gettext("Saved as “%(name)s”", saved));
    return saved ?? false;
  }

  async function edit(view) {
    const contents = contentsOf(current());
    const replacing = !isSameView(view, contents) && checkbox(gettext("Replace it with what the page shows now"));
    const submit = (named) => admin.patch(`data/views/${view.viewId}`, { ...named, ...(replacing && replacing.control.checked && contents) });
    if (await askName({ title: gettext("Change “%(name)s”", view), view, more: replacing, submit })) toast(gettext("Saved"));
  }

  async function remove(view) {
    const message = view.shared ? gettext("Your colleagues lose it too. No answer is deleted.") : gettext("No answer is deleted.");
    if (!(await confirm({ title: gettext("Delete the view “%(name)s”?", view), message, action: gettext("Delete"), danger: true }))) return;
    await admin.delete(`data/views/${view.viewId}`).catch((error) => {
      if (error.reason !== "view_not_found") throw error;
    });
  }

  function show() {
    list.replaceChildren();
    const saving = button(gettext("Save this view"), async () => ((await save()) ? dialog.close() : refresh()), { look: "primary", symbol: "bookmark_add" });
    dialog = openDialog({ title: gettext("Saved views"), body: el(".stack", {}, list, saving) });
    refresh();
  }

  return button(gettext("Saved views"), show, { symbol: "bookmarks", look: "no-print" });
}
