// Printing answers, a page each. The browser's own dialog opens only when every picture is there.

import { button, icon, loadInto } from "../../../lib/console/components.js";
import { admin, mayOn } from "../../../lib/console/context.js";
import { openDialog } from "../../../lib/dialog.js";
import { el, put } from "../../../lib/dom.js";
import { gettext, ngettext } from "../../../lib/i18n.js";
import { withGroups } from "../versions.js";
import { sheetOf } from "./sheet.js";

/** A thousand pictures at once would be refused as overload. */
const SHEETS_AT_ONCE = 4;
const MOST_NAMED = 10;

const notice = (tone, symbol, text, ...actions) => el(".notice", { class: tone, role: tone === "bad" ? "alert" : "status" }, icon(symbol), el("p", {}, text), actions);

/** `which` is { answerIds }, or the filters and status in force. A promise that the dialog has closed. */
export function printAnswers(form, which, reveal) {
  const [content, state, paper] = [el("div"), el(".stack.tight.no-print"), el(".sheets", { tabindex: 0, role: "group", "aria-label": gettext("Pages") })];
  const dialog = openDialog({ title: gettext("Print"), body: content, wide: true });
  dialog.element.classList.add("printed", "print-run");
  let answers, sheets;

  async function load() {
    put(content);
    await loadInto(content, async () => {
      try {
        answers = await withGroups(form, (await admin.post("data/print", { formUuid: form.formUuid, ...which, reveal })).items);
      } catch (error) {
        if (![400, 403, 404].includes(error.status)) throw error;
        return notice("bad", "error", error.message);
      }
      if (!answers.length) return notice("info", "info", gettext("There is no answer to print."));
      sheets = [];
      draw([...answers.keys()]);
      return [state, paper];
    });
  }

  async function draw(waiting) {
    const progress = el("progress", { max: answers.length, value: answers.length - waiting.length, "aria-label": gettext("Preparing the pages…") });
    put(state, el("p", { role: "status" }, gettext("Preparing the pages…")), progress);
    put(paper);
    dialog.element.focus();
    async function work() {
      while (waiting.length && dialog.element.isConnected) {
        const index = waiting.shift();
        sheets[index] = await sheetOf(form, answers[index], `${index + 1} / ${answers.length}`);
        progress.value += 1;
      }
    }
    await Promise.all(Array.from({ length: SHEETS_AT_ONCE }, work));
    if (!dialog.element.isConnected) return;
    put(paper, sheets.map(({ element }) => element));
    const broken = [...sheets.keys()].filter((index) => !sheets[index].isWhole);
    put(state, broken.length ? lacking(broken) : ready(), answers.some(({ masked }) => masked.length) && masking());
    if (!broken.length) window.print();
  }

  function ready() {
    const count = ngettext("%(count)s answer is ready.", "%(count)s answers are ready, each on a new page.", answers.length);
    const print = button(gettext("Print"), () => window.print(), { look: "primary", symbol: "print" });
    return [el(".row", {}, el("strong", { role: "status" }, count), el(".push", {}, print)), el("p.hint", {}, gettext("If nothing happens, as in a chat app, open this page in a browser."))];
  }

  function lacking(broken) {
    const names = broken.slice(0, MOST_NAMED).map((index) => answers[index].subjectName ?? answers[index].answerNo).join(" / ") + (broken.length > MOST_NAMED ? " …" : "");
    const text = ngettext("A signature or picture of %(count)s answer could not be loaded: %(names)s. Its page says so.", "Signatures or pictures of %(count)s answers could not be loaded: %(names)s. Their pages say so.", broken.length, { names });
    return notice("bad", "error", text, button(gettext("Try again"), () => draw(broken), { look: "primary" }), button(gettext("Print anyway"), () => window.print()));
  }

  function masking() {
    if (!mayOn(form, "reveal")) return notice("", "visibility_off", gettext("Sensitive values are masked. Only those who handle this form's answers can see them."));
    const show = button(gettext("Show sensitive values"), () => ((reveal = true), load()), { look: "small" });
    return notice("", "visibility_off", gettext("Sensitive values are masked. Showing them is logged."), show);
  }

  load();
  return dialog.closed;
}
