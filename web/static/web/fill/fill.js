// The page that fills one form.

import { formHeading } from "../form/heading.js";
import { api, request } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { Draft } from "./draft.js";
import { draftForm } from "./draft_form.js";
import { draftStorage } from "./draft_storage.js";
import { withRenderers } from "./field_types.js";
import { button, homeLink, link, load, me, notice, page, show } from "./layout.js";
import { receipt } from "./receipt.js";
import { answeredByAnother, firstSubject, rememberSubject, subjectChooser } from "./subjects.js";

const drafts = new Map();
let schema;

async function start() {
  schema = await api.get("resolve", page.form).then(withRenderers);
  await open(await firstSubject(schema.filling));
}

/** Why there is nothing to fill for this subject, if so. */
function obstacle(subject) {
  const { refusal, settings } = schema.filling;
  if (refusal) return refusal.msg;
  if (!subject || !subject.answered || !settings.oncePer) return "";
  if (settings.oncePer !== "subject") return gettext("This has been answered for now. Come back when it is due again.");
  return gettext("This has been answered, and takes one answer per person.");
}

/** `carried` is the draft on the screen. It moves along, if the new subject has none. */
async function open(subject, carried) {
  rememberSubject(subject);
  if (!subject || obstacle(subject)) return showWithoutForm(subject);
  const draft = await draftOf(subject).load();
  // Such a form cannot be answered twice anyway, and yesterday's id must not stand for today's answer.
  if (schema.filling.settings.oncePer) draft.renewRequestId();
  const remark = draft.content && resumed(subject, draft);
  if (carried && carried.content && !draft.content) {
    draft.save(carried.content.values, schema.version);
    carried.discard();
  }
  return showForm(subject, draft, remark);
}

function draftOf({ userId }) {
  const name = `${schema.formUuid}.${userId}`;
  // An anonymous draft has its writer's name on it, so it never leaves the tab.
  if (schema.filling.settings.anonymous) return new Draft(draftStorage("sessionStorage", me, name));
  const query = { formUuid: schema.formUuid, subjectId: userId };
  // If this subject was open before, a save that still waits would overwrite newer values.
  if (drafts.has(name)) drafts.get(name).stopSaving();
  const server = (method, options) => request(method, "answer/draft", { query, repeatable: true, ...options });
  return drafts.set(name, new Draft(draftStorage("localStorage", me, name), server)).get(name);
}

function resumed(subject, draft) {
  async function startOver() {
    const message = gettext("What you have filled in will be cleared.");
    if (!(await confirm({ title: gettext("Start over"), message, action: gettext("Start over"), danger: true }))) return;
    await draft.discard();
    showForm(subject, draft);
  }
  let text = gettext("Your draft is back.");
  if (draft.content.version !== schema.version) text = updatedText();
  if (draft.unconfirmed) text = gettext("Your last try to send this got no reply. Send it again: it will not count twice.");
  return notice([el("span", {}, text), button(gettext("Start over"), startOver, ".fc-plain")], ".resumed");
}

function updatedText() {
  return gettext("The form has been updated. Your answers are kept: check them, then send it.");
}

/** People come back by the form's link to check or correct what they sent. */
async function answerLinks(subject) {
  const { formUuid, filling } = schema;
  const answered = (subject ? [subject] : filling.subjects).filter((one) => one.answered);
  if (!answered.length || filling.settings.anonymous) return [];
  const { items } = await api.get("answer/mine", { formUuid });
  return answered.map(({ userId, name }) => {
    const latest = items.find((item) => item.subjectId === userId && item.status !== "rejected");
    const label = userId === me.userId ? gettext("See my answer") : gettext("See the answer for %(name)s", { name });
    return latest && link(label, `/a/${latest.answerId}`, ".fc-primary");
  });
}

async function showWithoutForm(subject) {
  const { refusal, subjects, canFillForOthers } = schema.filling;
  const reason = obstacle(subject);
  const answers = reason && (await answerLinks(refusal ? null : subject));
  const senders = (subject && !refusal ? [subject] : subjects).map(answeredByAnother);
  const onlyLooking = !subjects.length && !canFillForOthers && gettext("You may open it, but there is nobody for whom you can answer. Those whom it asks see the questions here.");
  const notes = [...senders, onlyLooking].filter(Boolean).map((text) => el("p", {}, text));
  const retry = refusal && refusal.reason === "not_open" && button(gettext("Try again"), () => load(start), ".fc-primary");
  show(
    formHeading(schema),
    !refusal && subjectChooser(schema.filling, subject, (next) => load(() => open(next))),
    reason && el("section.card.outcome", {}, el("h2", {}, reason), notes, el(".buttons", {}, retry, answers, homeLink())),
  );
}

function showForm(subject, draft, remark) {
  const { settings, seatsLeft } = schema.filling;
  const filled = draftForm(schema, {
    draft,
    values: draft.content ? draft.content.values : undefined,
    paged: Boolean(settings.paged),
    seatsLeft,
    action: subject.userId === me.userId ? gettext("Submit") : gettext("Submit for %(name)s", { name: subject.name }),
    send: (values) => send(subject, draft, values),
  });
  const choose = (next, wasSearched) => load(() => open(next, wasSearched && draft));
  const sender = answeredByAnother(subject);
  show(formHeading(schema), subjectChooser(schema.filling, subject, choose), sender && notice(sender), remark, filled.element);
  return filled;
}

async function send(subject, draft, values) {
  const { formUuid, version, filling: { readersKey } } = schema;
  const about = subject.userId === me.userId ? {} : { subjectId: subject.userId };
  let answer;
  try {
    const body = { formUuid, version, readersKey, values, requestId: draft.sending(), ...about };
    answer = await request("POST", "answer/submit", { body, repeatable: true });
  } catch (error) {
    return recover(error, subject, draft, values);
  }
  draft.submitted();
  return show(receipt(schema, subject, answer));
}

async function recover(error, subject, draft, values) {
  if (error.reason === "request_reused") {
    const title = gettext("Your earlier try did arrive");
    const message = gettext("You have changed something since. Send this too, as a second answer?");
    if (!(await confirm({ title, message, action: gettext("Send a second answer") }))) return null;
    draft.renewRequestId();
    return send(subject, draft, values);
  }
  // Only these say that there is no answer; any other failure may follow a try that did arrive.
  if ((error.status === 400 || error.status === 409) && !error.afterLoss) draft.refused();
  if (!["version_outdated", "readers_changed", "option_full"].includes(error.reason)) throw error;
  schema = await api.get("resolve", { formUuid: schema.formUuid }).then(withRenderers);
  if (error.reason === "option_full") return showForm(subject, draft).showFailure(error);
  const warning = error.reason === "readers_changed" ? error.message : updatedText();
  return showForm(subject, draft, el("div", { role: "alert" }, notice(warning, ".warning")));
}

load(start);
