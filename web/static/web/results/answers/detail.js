// The answer that the address names, in a panel beside the table.

import { admin } from "../../console/context.js";
import { button, loadInto } from "../../console/parts.js";
import { renderAnswer } from "../../form/answer.js";
import { openDialog } from "../../lib/dialog.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { stepper } from "../pager.js";
import { follow, go, place } from "../place.js";
import { statusBadge } from "../status.js";
import { changeStatus, moveToBin } from "./actions.js";
import { timeOn } from "./columns.js";
import { editAnswer } from "./edit.js";
import { historyList } from "./history.js";
import { focusAnswer } from "./table.js";
import { readable, rendering } from "./versions.js";

const turnTo = (answer) => go({ answer }, { state: history.state, replace: true });

function facts(form, answer) {
  const older = answer.version < form.version;
  const entries = [
    [gettext("Answer number"), answer.answerNo],
    [gettext("Status"), statusBadge(answer.status)],
    !form.anonymous && [gettext("About"), answer.subjectName],
    !form.anonymous && [gettext("Sent by"), answer.submitterName],
    [gettext("Sent at"), timeOn(form, answer.submitTime)],
    [gettext("Version"), older ? gettext("%(version)s (the form is now at %(current)s)", { version: answer.version, current: form.version }) : answer.version],
  ];
  return el("dl.facts", {}, entries.filter(Boolean).map(([term, value]) => el("div", {}, el("dt.hint", {}, term), el("dd", {}, value))));
}

/** `list` is the table behind: { ids(), reload(), isRevealed() }. Gives a function to call when that has been drawn. */
export function followDetail(form, list) {
  const position = el("span.hint");
  const neighbours = stepper(gettext("Previous answer"), gettext("Next answer"), position);
  const [tools, content] = [el(".row"), el(".stack.flat")];
  let dialog, answer;

  const acting = (action) => async () => answer && (await action(answer)) && Promise.all([load(), list.reload()]);

  async function remove() {
    if (!answer || !(await moveToBin([answer]))) return;
    dialog.close();
    await list.reload();
  }

  put(
    tools,
    button(gettext("Set the status"), acting((one) => changeStatus(form, [one])), { look: "primary", symbol: "task_alt" }),
    button(gettext("Edit"), acting(editAnswer), { symbol: "edit" }),
    button(gettext("Print"), () => window.print(), { symbol: "print" }),
    button(gettext("Delete"), remove, { look: "danger", symbol: "delete" }),
  );

  function load(reveal = list.isRevealed()) {
    const query = { answerId: place().answer, reveal: reveal || undefined };
    answer = null; // The buttons must not act on one answer while another is on its way.
    return loadInto(content, async () => {
      const [found, lines] = await Promise.all([admin.get("data/detail", query), admin.get("data/log", query)]);
      if (query.answerId === place().answer) answer = found;
      const show = button(gettext("Show sensitive values"), () => load(true).then(() => dialog.element.focus()), { look: "small", symbol: "visibility" });
      return [
        facts(form, found),
        found.remark && el(".notice.info", {}, el("strong", {}, gettext("Remark")), el("p.remark", {}, found.remark)),
        !reveal && form.sensitiveKeys.length > 0 && el(".notice.no-print", {}, el("p", {}, gettext("Sensitive values are masked. Showing them is logged.")), show),
        renderAnswer({ groups: readable(found.groups, found.masked) }, found.values, rendering(found)),
        historyList(form, found, lines, reveal),
      ];
    });
  }

  function open() {
    const opened = openDialog({ title: form.name, body: [el(".row.drawer-tools.no-print", {}, tools, el(".push", {}, neighbours.element)), content] });
    opened.element.classList.add("drawer", "printed");
    opened.closed.then(() => {
      const last = place().answer;
      dialog = null;
      put(content);
      if (!last) return;
      turnTo(null);
      focusAnswer(last);
    });
    return opened;
  }

  function showNeighbours() {
    const ids = list.ids();
    const index = ids.indexOf(place().answer);
    const step = (id) => index >= 0 && id && (() => turnTo(id));
    put(position, `${index + 1} / ${ids.length}`);
    neighbours.show({ back: step(ids[index - 1]), on: step(ids[index + 1]) });
  }

  function draw() {
    if (!place().answer) return dialog?.close();
    dialog ??= open();
    showNeighbours();
    return load();
  }

  follow(() => place().answer, draw);
  return showNeighbours;
}
