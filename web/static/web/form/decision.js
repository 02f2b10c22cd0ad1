// The buttons that approve, return or reject a request, with the comment and the assignee. Needs decision.css.

import { request } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { el, put, set, uniqueId } from "../lib/dom.js";
import { gettext, pgettext } from "../lib/i18n.js";
import { isLost } from "../lib/retry.js";
import { isStale, isWork, takenAnyway, unsentComment } from "./deciding.js";
import { pickPerson } from "./people.js";

/** New buttons may appear under a finger that is still tapping for the last ones, so they wake only once it has rested this long. */
const ASLEEP_MS = 800;

export function commentBox(label, kept, attributes) {
  const [id, hintId] = [uniqueId(), uniqueId()];
  const oninput = () => kept.write(input.value);
  const input = el("textarea.fc-input", { id, rows: 2, value: kept.read(), "aria-describedby": hintId, oninput, ...attributes });
  const hint = el("p.fc-muted", { id: hintId }, gettext("The submitter reads this comment, and so do the others who deal with the request."));
  return { input, element: el(".fc-comment", {}, el("label", { for: id }, label), input, hint) };
}

function wordsFor(answer) {
  const back = {
    label: pgettext("decision", "Return"),
    title: gettext("Return for correction"),
    message: gettext("The submitter can correct it, and then it starts again at the first step."),
    question: gettext("What needs correcting?"),
  };
  const reject = {
    label: isWork(answer) ? gettext("Cannot be done") : gettext("Reject"),
    title: answer.review.state === "approved" ? gettext("Reject this approved request") : gettext("Reject this request"),
    message: gettext("This ends the request. It cannot be corrected or approved afterwards."),
    question: gettext("Why is it rejected?"),
  };
  return { return: { ...back, action: back.label }, reject: { ...reject, action: gettext("Reject") } };
}

/** A promise of whether the person has written a comment and wants to go on. */
function askComment({ title, message, question, action }, kept) {
  const { input, element } = commentBox(question, kept, { rows: 3, autofocus: true, "aria-required": true });
  const problem = el("p.fc-error", { role: "alert" });
  const dialog = openDialog({
    title,
    body: el(".fc-form.fc-deciding", {}, el("p", {}, message), element, problem),
    // Not `run`, after which the dialog would warn of losing a comment that is kept.
    actions: [{ label: gettext("Cancel") }, { label: action, result: true, kind: "danger" }],
  });
  function needComment(event) {
    if (!event.target.closest(".fc-danger") || input.value.trim()) return;
    event.stopPropagation();
    put(problem, gettext("Please write a comment first."));
    input.focus();
  }
  dialog.element.addEventListener("click", needComment, true);
  return dialog.closed;
}

/**
 * `answer` is a detail, and `userId` is who decides; the console adds `query`, its { schId }. Null if they may decide nothing.
 * `onDone(item)` follows their decision. `onStale(error)` follows when the request has moved on or gone: show it as it is now.
 * The bar takes no more taps after either, and a new one for the same request starts with the comment that was not sent.
 */
export function decisionBar({ answer, userId, query, onDone, onStale }) {
  const { answerId, revision, mayDecide, needsAssignee } = answer;
  if (!mayDecide.length) return null;
  const kept = unsentComment(userId, answerId);
  const words = wordsFor(answer);
  const mayApprove = mayDecide.includes("approve");
  const comment = commentBox(isWork(answer) ? gettext("What was done (optional)") : gettext("Comment (optional)"), kept);
  const problem = el("p.fc-error", { role: "alert" });
  const button = (kind, label, onclick) => el(`button.fc-button${kind}`, { type: "button", onclick }, label);
  const approveButton = button(".fc-primary", isWork(answer) ? gettext("Mark as done") : gettext("Approve"), approve);
  const assigneeButton = button(".fc-assignee", gettext("Choose the assignee"), chooseAssignee);
  const refusals = ["reject", "return"].filter((each) => mayDecide.includes(each)).map((each) => button("", words[each].label, () => refuse(each)));
  let assignee = null;

  function enable(isOn) {
    for (const each of [approveButton, assigneeButton, ...refusals]) each.disabled = !isOn;
    comment.input.readOnly = false;
  }

  async function chooseAssignee() {
    const whenNone = gettext("No member of staff has this name. Try fewer characters.");
    assignee = (await pickPerson(gettext("Choose the assignee"), { query: { ...query, staff: true }, whenNone })) || assignee;
    if (assignee) put(assigneeButton, gettext("Assignee: %(name)s", { name: assignee.name }));
  }

  function approve() {
    if (!needsAssignee) return send("approve");
    return assignee ? send("approve", assignee.userId) : chooseAssignee();
  }

  async function refuse(decision) {
    const agreed = await askComment(words[decision], kept);
    comment.input.value = kept.read();
    if (agreed) await send(decision);
  }

  async function send(decision, assigneeId) {
    const sent = { decision, comment: kept.read().trim(), assigneeId };
    let item;
    enable(false);
    comment.input.readOnly = true;
    set(element, "aria-busy", true);
    put(problem);
    try {
      item = await request("POST", "answer/decide", { body: { answerId, revision, ...sent }, query, repeatable: true });
    } catch (error) {
      item = await takenAnyway(answer, { userId, ...sent }, error);
      if (!item) return isStale(error) ? onStale(error) : failed(error);
    }
    kept.write("");
    return onDone(item);
  }

  function failed(error) {
    put(problem, isLost(error) ? gettext("No reply came, so your decision may not have arrived. Try again: it cannot count twice.") : error.message);
    set(element, "aria-busy", null);
    enable(true);
  }

  const element = el(
    ".fc-form.fc-deciding",
    {},
    mayApprove && comment.element,
    el(".fc-decisions", {}, problem, mayApprove && needsAssignee && assigneeButton, el(".fc-verdicts", {}, refusals, mayApprove && approveButton)),
  );
  let waking;
  function sleep() {
    clearTimeout(waking);
    waking = setTimeout(() => {
      element.removeEventListener("pointerdown", onEarlyTap);
      enable(true);
    }, ASLEEP_MS);
  }
  const onEarlyTap = ({ target }) => target.closest(".fc-decisions") && sleep();
  element.addEventListener("pointerdown", onEarlyTap);
  enable(false);
  sleep();
  return element;
}
