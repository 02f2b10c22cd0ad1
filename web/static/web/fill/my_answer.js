// An answer that I sent, or that is about me or my child. Its sender corrects or withdraws it, where the form allows.

import { renderAnswer } from "../form/answer.js";
import { own } from "../form/values.js";
import { api } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { Draft } from "./draft.js";
import { draftForm } from "./draft_form.js";
import { draftStorage } from "./draft_storage.js";
import { withRenderers } from "./field_types.js";
import { button, fillUrl, homeLink, link, load, me, notice, outcome, page, show } from "./layout.js";
import { statusBadge } from "./status.js";

const { answerId } = page;
const draft = new Draft(draftStorage("sessionStorage", me, `correction.${answerId}`));

async function start() {
  const [answer] = await Promise.all([api.get("answer/detail", { answerId }).then(withRenderers), draft.load()]);
  if (draft.content && answer.editable) await showCorrection(answer);
  else showAnswer(answer);
}

/** What is left, with the seats that this answer holds. Someone who has left the roster is not told. */
async function seatsFor({ formUuid, values }) {
  const resolved = await api.get("resolve", { formUuid }).catch(() => null);
  const seats = resolved ? resolved.filling.seatsLeft : {};
  for (const [key, left] of Object.entries(seats)) {
    for (const held of [].concat(own(values, key))) if (own(left, held) !== undefined) left[held] += 1;
  }
  return seats;
}

function heading(answer, ...more) {
  const fact = (term, value) => [el("dt", {}, term), el("dd", {}, value)];
  const isAllMine = answer.subjectId === me.userId && answer.submitterId === me.userId;
  return el(
    "header.card.form-heading",
    {},
    el("h1", {}, answer.formName),
    el(
      "dl.facts",
      {},
      fact(gettext("Status"), statusBadge(answer)),
      fact(gettext("Answer number"), answer.answerNo),
      fact(gettext("Submitted at"), formatTime(answer.submitTime)),
      !isAllMine && [fact(gettext("Submitter"), answer.submitterName), fact(gettext("Filled in for"), answer.subjectName)],
    ),
    answer.remark && notice(gettext("Remark: %(remark)s", { remark: answer.remark }), answer.status === "rejected" ? ".error" : ""),
    more,
  );
}

function showAnswer(answer) {
  const actions = answer.editable && [
    button(gettext("Correct my answer"), () => showCorrection(answer), ".fc-primary"),
    button(gettext("Withdraw"), () => withdraw(answer)),
  ];
  show(heading(answer), renderAnswer(answer, answer.values), el(".buttons", {}, actions, homeLink()));
}

async function showCorrection(answer) {
  async function send(values) {
    await api.post("answer/edit", { answerId, values, revision: answer.revision });
    draft.discard();
    toast(gettext("Your correction is saved."));
    await load(start);
  }
  function cancel() {
    draft.discard();
    showAnswer(answer);
  }
  const { values } = draft.content || answer;
  const seatsLeft = await seatsFor(answer);
  const filled = draftForm(answer, { draft, values, send, seatsLeft, people: answer.people, action: gettext("Save the correction") });
  show(heading(answer), filled.element, el(".buttons", {}, button(gettext("Discard the correction"), cancel, ".fc-plain")));
}

async function withdraw(answer) {
  const message = gettext("The school will no longer count it, and any seat that it holds goes to others.");
  if (!(await confirm({ title: gettext("Withdraw this answer?"), message, action: gettext("Withdraw"), danger: true }))) return;
  try {
    await api.post("answer/withdraw", { answerId });
  } catch (error) {
    toast(error.message, "error");
    return;
  }
  const again = link(gettext("Fill it in again"), fillUrl(answer.schemaRef.formUuid, answer.subjectId), ".fc-primary");
  show(outcome(gettext("Your answer is withdrawn."), null, [again, homeLink()]));
}

load(start);
