// What I have to fill, and the answers that I sent or that are about me or my children.

import { deadline, frequency } from "../form/heading.js";
import { api } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, pgettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";
import { badge, button, fillUrl, load, me, show } from "./layout.js";
import { statusBadge } from "./status.js";
import { answeredByAnother } from "./subjects.js";

const isDue = (form) => form.state === "open" && !form.answered && form.subjects.some(({ hasRow }) => hasRow || !form.lookup);
const isAbout = (form, { formUuid, subjectId }) => form.formUuid === formUuid && form.subjects.some(({ userId }) => userId === subjectId);
const facts = (...texts) => el("span.fc-muted", {}, texts.filter(Boolean).join(" · "));

function row(href, title, mark, ...lines) {
  return el("li", {}, el(href ? "a.row" : ".row", { href }, el("span.row-head", {}, el("strong", {}, title), mark), lines));
}

function section(title, rows, whenEmpty, ...after) {
  if (!rows.length && !whenEmpty) return null;
  const body = rows.length ? el("ul.rows", {}, rows) : el("p.card.empty", {}, whenEmpty);
  return el("section.list", {}, el("h2", {}, title), body, after);
}

/** The account menu has this link too, but a teacher who comes to make a form does not look there. */
function consoleSection() {
  const link = document.getElementById("console-link");
  const purpose = gettext("Make a form, see who is missing, or read what a colleague shared with you.");
  return link && el("section.list", {}, el("ul.rows", {}, row(link.href, link.textContent, null, facts(purpose))));
}

/** Only those who have a row, as a parent's other child may be in another class. */
function lookupBadges({ subjects }) {
  const childBadge = ({ name, answered }) => (answered ? badge(gettext("%(name)s: looked at", { name }), ".good") : badge(gettext("%(name)s: new", { name }), ".accent"));
  return subjects.filter(({ userId, hasRow }) => hasRow && userId !== me.userId).map(childBadge);
}

function formRow(form) {
  const states = { not_open: gettext("Not open yet"), closed: pgettext("form", "Closed"), full: pgettext("seats", "Full") };
  const mark =
    (form.answered && badge(form.lookup ? gettext("Looked at") : gettext("Answered"), ".good")) ||
    (states[form.state] && badge(states[form.state])) ||
    (form.reminded && badge(gettext("Reminder"), ".bad"));
  const opening = form.state === "not_open" && gettext("Opens %(time)s", { time: formatTime(form.opensAt) });
  // Nobody owes a leave request, and nobody can still fill what has closed.
  const isOwed = form.state === "open" && (form.expectsEveryone || form.reminded);
  const children = form.subjects.filter(({ userId, answered }) => userId !== me.userId && (answered || isOwed));
  const childBadge = ({ name, answered }) =>
    answered ? badge(gettext("%(name)s: answered", { name }), ".good") : badge(gettext("%(name)s: to fill", { name }), ".accent");
  return row(
    fillUrl(form.formUuid),
    form.name,
    mark,
    form.description && el("span.excerpt", {}, form.description),
    facts(opening || deadline(form.closesAt), form.lookup ? gettext("For looking up only") : frequency(form.oncePer), form.anonymous && gettext("Anonymous")),
    el("span.badges", {}, form.lookup ? lookupBadges(form) : children.map(childBadge)),
    form.subjects.map((subject) => facts(answeredByAnother(subject))),
  );
}

/** About a form that only my child, or only my parent, can fill. */
function reminderRow({ name, subjectId, subjectName, closesAt, lookup }) {
  const toParent = lookup ? gettext("Please ask your parent to look at this.") : gettext("Please ask your parent to fill this in.");
  const advice =
    subjectId === me.userId
      ? toParent
      : gettext("Please remind %(name)s to fill this in.", { name: subjectName });
  return row(null, name, badge(gettext("Reminder"), ".bad"), el("span", {}, advice), facts(deadline(closesAt)));
}

function whose({ subjectId, subjectName, submitterId, submitterName }) {
  const sender = submitterId !== null && submitterId !== me.userId && gettext("Sent by %(name)s", { name: submitterName });
  const isSaid = subjectId === me.userId || subjectId === submitterId;
  return [!isSaid && gettext("For %(name)s", { name: subjectName }), sender];
}

function answerRow(answer) {
  return row(
    `/a/${answer.answerId}`,
    answer.formName,
    statusBadge(answer),
    facts(formatTime(answer.submitTime), ...whose(answer)),
    answer.remark && el("span.excerpt", {}, gettext("Remark: %(remark)s", { remark: answer.remark })),
  );
}

/** Nobody sent a lookup form's row, and the form is listed above. */
const answerRows = (answers) => answers.filter(({ lookup }) => !lookup).map(answerRow);

function sentSection({ items, nextCursor }) {
  let cursor = nextCursor;
  const more = cursor && button(gettext("Show more"), showMore);
  const element = section(gettext("Sent"), answerRows(items), gettext("Nothing yet. What you send is listed here, unless the form is anonymous."), more);

  async function showMore() {
    more.disabled = true;
    try {
      const next = await api.get("answer/mine", { cursor });
      const rows = answerRows(next.items);
      if (rows.length && !element.querySelector("ul")) element.querySelector(".empty").replaceWith(el("ul.rows"));
      if (rows.length) element.querySelector("ul").append(...rows);
      if (rows.length) rows[0].firstChild.focus();
      cursor = next.nextCursor;
      more.hidden = !cursor;
    } catch (error) {
      toast(error.message, "error");
    }
    more.disabled = false;
  }

  return element;
}

load(async () => {
  const [todo, reminders, sent] = await Promise.all([api.get("todo"), api.get("reminders"), api.get("answer/mine")]);
  const forms = todo.items.map((form) => ({ ...form, reminded: reminders.items.some((reminder) => isAbout(form, reminder)) }));
  const due = [...forms.filter((form) => form.reminded), ...forms.filter((form) => !form.reminded)].filter(isDue);
  const others = forms.filter((form) => !isDue(form));
  const toPassOn = reminders.items.filter((reminder) => !forms.some((form) => isAbout(form, reminder)));
  show(
    el("h1.page-title", {}, gettext("My forms")),
    consoleSection(),
    section(gettext("Reminders to pass on"), toPassOn.map(reminderRow)),
    section(gettext("To look at"), due.filter(({ lookup }) => lookup).map(formRow)),
    section(gettext("To fill"), due.filter(({ lookup }) => !lookup).map(formRow), gettext("Nothing to fill just now. New forms from your school appear here.")),
    section(gettext("Other forms"), others.map(formRow)),
    sentSection(sent),
  );
});
