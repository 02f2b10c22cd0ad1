// What a formula gives for the answers in the preview. The server works it out, once it has taken the formula.

import { button, debounced } from "../../lib/console/components.js";
import { deepEqual } from "../../lib/console/equality.js";
import { randomName } from "../../lib/console/random.js";
import { isEmpty } from "../../form/values.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { draft, groupOf } from "../draft/state.js";
import { following } from "../inputs.js";
import { previewDraft } from "../preview/panel.js";
import { pupil, tried, tryOut } from "../preview/trial.js";

const KEY = randomName("result_");

/** The form up to `block`, or all of it, and then a field that holds the formula's result. A check's own field comes without it. */
function groupsFor(block, formula, namesSelf) {
  const { groups } = draft.doc;
  const result = { key: KEY, type: "computed", label: KEY, formula, decimals: block?.formula === formula ? block.decimals : undefined };
  if (!block) return [...groups, { key: KEY, fields: [result] }];
  const group = groupOf(block);
  const earlier = group === block ? [] : group.fields.slice(0, group.fields.indexOf(block));
  const last = { ...group, showIf: group === block ? undefined : group.showIf, fields: [...earlier, ...(namesSelf ? [{ ...block, check: undefined }] : [])] };
  return [...groups.slice(0, groups.indexOf(group)), last, { key: KEY, fields: [result] }];
}

function inWords(value, [yes, no, empty] = [gettext("Yes"), gettext("No"), gettext("empty so far")]) {
  if (isEmpty(value)) return empty;
  return typeof value === "boolean" ? (value ? yes : no) : String(value);
}

export function liveResult(block, read, { namesSelf, outcomes }) {
  const shown = el("output");
  const open = button(gettext("Try it out"), previewDraft, { look: "small preview-button", symbol: "smartphone" });
  const line = el(".row.formula-result", { hidden: true }, el("p", {}, el("span.hint", {}, gettext("With the answers in the preview:")), " ", shown), open);
  let asked;

  async function draw() {
    if (!line.isConnected) return;
    line.hidden = !read();
    const isTaken = read() && deepEqual(draft.form.groups, draft.doc.groups);
    const question = isTaken && JSON.stringify([groupsFor(block, read(), namesSelf), tried.shown, pupil]);
    if (question === asked) return;
    asked = question;
    if (!question) return void put(shown, "…");
    const reply = await tryOut(...JSON.parse(question).slice(0, 2));
    if (question !== asked) return;
    put(shown, reply ? inWords(reply.values[KEY], outcomes) : "…");
    if (!reply) asked = undefined;
  }

  const drawSoon = debounced(draw, 150);
  drawSoon();
  return following(line, drawSoon, ["edit", "status", "tried"]);
}
