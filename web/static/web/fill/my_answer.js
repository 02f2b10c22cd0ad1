// An answer that I sent, or that is about me or my child. Its sender corrects or withdraws it, where the form allows.

import { renderAnswer } from "../form/answer.js";
import { own } from "../form/values.js";
import { api, ApiError, request } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { Draft } from "./draft.js";
import { draftForm, shownValues, typedValues } from "./draft_form.js";
import { correctionStorage } from "./draft_storage.js";
import { withRenderers } from "./field_types.js";
import { button, fillUrl, homeLink, link, load, me, notice, outcome, page, show } from "./layout.js";
import { outcomeOf, writeOrAsk } from "./lost_reply.js";
import { isSame, merge } from "./merge.js";
import { unsent } from "./receipt.js";
import { statusBadge } from "./status.js";

const { answerId } = page;
const draft = new Draft(correctionStorage(me, answerId), { read, outcome: savedCorrection });
/** As last read. */
let answer;

const mayCorrect = () => answer.editable && !answer.whyNotEditable;
const withdrawnText = () => gettext("Your answer is withdrawn.");

async function isWithdrawn(options) {
  const found = await outcomeOf({ answerId }, options);
  return Boolean(found) && found.state === "withdrawn";
}

async function read(options) {
  try {
    answer = await request("GET", "answer/detail", { query: { answerId }, ...options }).then(withRenderers);
    return { ...answer, values: typedValues(answer, answer.values) };
  } catch (error) {
    if (error.status !== 404 || !(await isWithdrawn(options))) throw error;
    throw new ApiError({ reason: "withdrawn", msg: withdrawnText() }, error.status);
  }
}

/** A correction that got no reply was saved if the answer has all of its changes, whatever else happened to it. */
function savedCorrection({ base, values, unsure }, theirs) {
  const shown = shownValues(answer, values);
  if (theirs.revision === base.revision || !unsure.some((sent) => isSame(sent, shown))) return null;
  const merged = merge(base.values, shown, theirs.values, { unsure });
  return isSame(merged.values, theirs.values) && { sameValues: true };
}

async function start() {
  try {
    if ((await draft.load()).arrived) toast(gettext("Your correction is saved."));
  } catch (error) {
    if (error.reason !== "withdrawn") throw error;
    return showWithdrawn();
  }
  if (!draft.hasChanges()) return showAnswer();
  if (mayCorrect()) return showCorrection();
  const why = notice(gettext("This answer can no longer be changed, so your correction is not saved."), ".warning");
  showAnswer(why, unsent(answer, draft.values));
  return draft.end();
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

function heading(...more) {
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

function showAnswer(remark, ...after) {
  const { editable, status, submitterId, subjectId, schemaRef, whyNotEditable } = answer;
  const mayRepeat = status === "rejected" && submitterId === me.userId;
  const actions = [
    mayCorrect() && button(gettext("Correct my answer"), () => load(correct), ".fc-primary"),
    editable && button(gettext("Withdraw"), withdraw),
    mayRepeat && link(gettext("Fill it in again"), fillUrl(schemaRef.formUuid, subjectId, answerId), ".fc-primary"),
  ];
  show(heading(remark, whyNotEditable && notice(whyNotEditable)), renderAnswer(answer, answer.values), el(".buttons", {}, actions, homeLink()), after);
}

/** The page may have been open for long, so the correction starts from the answer as it is now. */
async function correct() {
  draft.end();
  await draft.load();
  return mayCorrect() ? showCorrection() : showAnswer();
}

async function showCorrection() {
  async function send(values) {
    function edit() {
      draft.writes(values);
      return request("POST", "answer/edit", { body: { answerId, values, revision: draft.base.revision }, repeatable: true });
    }
    try {
      await draft.send(edit);
    } catch (error) {
      if (error.reason !== "option_full") throw error;
      return (await showCorrection()).showFailure(error);
    }
    return saved();
  }
  function saved() {
    draft.end();
    toast(gettext("Your correction is saved."));
    return load(start);
  }
  function cancel() {
    draft.end();
    load(start);
  }
  const seatsLeft = await seatsFor(answer);
  const elsewhere = {
    notice: gettext("The saved answer is not as it was when you began. Any questions that differ are marked."),
    mark: gettext("Changed in the meantime"),
    theirs: gettext("The saved answer has this instead:"),
  };
  const filled = draftForm(answer, { draft, send, seatsLeft, elsewhere, onSent: saved, people: answer.people, action: gettext("Save the correction") });
  show(heading(), filled.element, el(".buttons", {}, button(gettext("Discard the correction"), cancel, ".fc-plain")));
  return filled;
}

async function withdraw() {
  const message = gettext("The school will no longer count it, and any seat that it holds goes to others.");
  if (!(await confirm({ title: gettext("Withdraw this answer?"), message, action: gettext("Withdraw"), danger: true }))) return;
  try {
    await writeOrAsk(() => request("POST", "answer/withdraw", { body: { answerId }, repeatable: true }), isWithdrawn);
    showWithdrawn();
  } catch (error) {
    toast(error.message, "error");
  }
}

function showWithdrawn() {
  const again = answer && link(gettext("Fill it in again"), fillUrl(answer.schemaRef.formUuid, answer.subjectId), ".fc-primary");
  draft.end();
  show(outcome(withdrawnText(), null, [again, homeLink()]));
}

load(start);
