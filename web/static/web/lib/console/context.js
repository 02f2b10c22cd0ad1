// Who is looking at this page, and the admin API in their school.

import { apiUrl, pinLogin, request } from "../api.js";
import { el, pageData } from "../dom.js";
import { download } from "../download.js";

/** What the page's view gave as `page_data`. */
export const context = pageData("page-data");
export const app = document.getElementById("app");
export const pageActions = document.getElementById("page-actions");

pinLogin();

/** Whether I have one of these abilities in the school, or on at least one of its forms. */
export const may = (...anyOf) => anyOf.some((ability) => context.abilities.includes(ability));
/** Whether I have this ability on this form. */
export const mayOn = (form, ability) => form.abilities.includes(ability);

// The school is always named: after a switch in another tab, this page must not write to the wrong one.
// A bureau leader names none to read or to work on answers, and so reaches all the schools of their shares.
const namesNone = (method, path) => context.acrossSchools && (method === "GET" || path.startsWith("data/"));
const inSchool = (method, path, query) => ({ ...query, schId: namesNone(method, path) ? undefined : context.schId });
const send = (method, path, body, query) => request(method, `admin/${path}`, { body, query: inSchool(method, path, query) });

/** As `api`, with paths relative to /api/form/admin/. */
export const admin = {
  get: (path, query) => send("GET", path, undefined, query),
  post: (path, body, query) => send("POST", path, body, query),
  put: (path, body, query) => send("PUT", path, body, query),
  patch: (path, body, query) => send("PATCH", path, body, query),
  delete: (path, query) => send("DELETE", path, undefined, query),
  download: (method, path, { body, query } = {}) => download(method, `admin/${path}`, { body, query: inSchool(method, path, query) }),
  url: (path, query) => apiUrl(`admin/${path}`, inSchool("GET", path, query)),
};

export function setTitle(title) {
  const heading = document.getElementById("page-title");
  document.title = title + document.title.slice(document.title.lastIndexOf(" | "));
  heading.textContent = title;
}

/** As `setTitle`, for a page below another: the first heading stays as a link back to `href`. */
export function setTitleUnder(href, title) {
  const heading = document.getElementById("page-title");
  if (!document.querySelector(".crumb")) heading.before(el("a.crumb", { href }, heading.textContent));
  setTitle(title);
}
