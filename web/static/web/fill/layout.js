// What every filling page has: who is here, the account menu, and the states of a page.

import { api, isPinnedLogin, pinLogin, repeatLostReads } from "../lib/api.js";
import { el, pageData, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";

export const page = pageData("page-data");
export const { me } = page;

const app = document.getElementById("app");
const account = document.getElementById("account");

export const button = (label, onclick, kind = "") => el(`button.fc-button${kind}`, { type: "button", onclick }, label);
export const link = (label, href, kind = "") => el(`a.fc-button${kind}`, { href }, label);
export const homeLink = (kind) => link(gettext("Go to my forms"), "/", kind);
export const notice = (content, kind = "") => el(`.notice${kind}`, {}, content);
export const badge = (label, kind = "") => el(`span.badge${kind}`, {}, label);

export function fillUrl(formUuid, subjectId) {
  return `/f/u/${formUuid}${subjectId && subjectId !== me.userId ? `?subjectId=${subjectId}` : ""}`;
}

/** Replaces the page, and starts whoever reads it with a screen reader at its heading. */
export function show(...content) {
  const heading = put(app, content).querySelector("h1");
  document.title = heading.textContent;
  heading.tabIndex = -1;
  heading.focus();
  window.scrollTo(0, 0);
}

/** Takes the person's name off the page. */
export const hideName = () => put(account.firstElementChild, gettext("My account"));

export function outcome(title, content, actions, mark) {
  return el("section.card.outcome", {}, mark, el("h1", {}, title), content, el(".buttons", {}, actions));
}

/** Runs what draws a page. If that fails, says why and what to try. */
export async function load(draw) {
  try {
    await draw();
  } catch (error) {
    if (!error.reason) throw error;
    const isRefused = error.status === 403 || error.status === 404;
    const advice = isRefused && el("p.fc-muted", {}, gettext("Check the link, or ask whoever sent it to you."));
    const remedies = isRefused ? schoolButtons() : button(gettext("Try again"), () => load(draw), ".fc-primary");
    show(outcome(error.message, advice, [remedies, homeLink()]));
  }
}

function schoolButtons() {
  return me.otherSchools.map(({ id, name }) =>
    button(gettext("Switch to %(school)s", { school: name }), () =>
      api.post("me/school", { schId: id }).then(
        () => location.reload(),
        (error) => toast(error.message, "error"),
      ),
    ),
  );
}

pinLogin();
repeatLostReads();
put(document.getElementById("other-schools"), schoolButtons());
document.addEventListener("click", (event) => account.contains(event.target) || (account.open = false));
account.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  account.open = false;
  account.firstElementChild.focus();
});

// Neither a tab that was left open nor the back button may show one person's page to the next.
// A login changes the token, and a reload loses nothing.
function reloadIfAnotherLogin() {
  if (!isPinnedLogin()) location.reload();
}
window.addEventListener("focus", reloadIfAnotherLogin);
document.addEventListener("visibilitychange", reloadIfAnotherLogin);
window.addEventListener("pagehide", (event) => (document.body.hidden = event.persisted));
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
