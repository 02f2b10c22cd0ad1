// The JSON API. Paths are relative to /api/form/; a call gives the envelope's data or throws an ApiError.

import { confirm } from "./dialog.js";
import { gettext } from "./i18n.js";

const TIMEOUT_MS = 30000;
const MAX_WAITS = 2;
const LONGEST_WAIT_S = 5;

export class ApiError extends Error {
  constructor({ msg, reason, code, errors }, status = 0) {
    super(msg);
    Object.assign(this, { status, code, reason, errors: errors || [] });
  }
}

export const api = {
  get: (path, query) => request("GET", path, { query }),
  post: (path, body, query) => request("POST", path, { body, query }),
  put: (path, body, query) => request("PUT", path, { body, query }),
  patch: (path, body, query) => request("PATCH", path, { body, query }),
  delete: (path, query) => request("DELETE", path, { query }),
};

export function apiUrl(path, query) {
  const given = Object.entries(query || {}).filter(([, value]) => ![undefined, null, ""].includes(value));
  const pairs = [].concat(...given.map(([name, value]) => [].concat(value).map((each) => [name, each])));
  return `/api/form/${path}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

/**
 * `body` is a JSON document or a FormData. `onProgress` gets the fraction sent, and `onStart` a function
 * that cancels. An expired login opens a dialog, unless the call is made `quietly`.
 */
export function request(method, path, options = {}, waits = 0) {
  const { query, body, onProgress, onStart, quietly } = options;
  // Not fetch, which cannot report an upload's progress.
  const xhr = new XMLHttpRequest();
  const isUpload = body instanceof FormData;
  xhr.open(method, apiUrl(path, query));
  xhr.responseType = "json";
  xhr.timeout = isUpload ? 0 : TIMEOUT_MS;
  xhr.setRequestHeader("X-Requested-With", "XMLHttpRequest");
  xhr.setRequestHeader("X-CSRFToken", csrfToken());
  if (body && !isUpload) xhr.setRequestHeader("Content-Type", "application/json");
  if (onProgress) xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
  let isCancelled = false;
  function cancel() {
    isCancelled = true;
    xhr.abort();
  }
  if (onStart) onStart(cancel);

  return new Promise((resolve, reject) => {
    xhr.onloadend = () => {
      const envelope = xhr.response || noEnvelope(xhr.status);
      if (envelope.code === 0) return resolve(envelope.data);
      // Refused before anything was done, so even a write can be sent again.
      const seconds = Number(xhr.getResponseHeader("Retry-After"));
      if (envelope.reason === "rate_limited" && waits < MAX_WAITS && seconds <= LONGEST_WAIT_S) {
        const again = () =>
          isCancelled ? reject(new ApiError(envelope, xhr.status)) : resolve(request(method, path, options, waits + 1));
        return setTimeout(again, (seconds + Math.random()) * 1000);
      }
      if (!quietly && (xhr.status === 401 || envelope.reason === "csrf_failed")) offerLogin();
      return reject(new ApiError(envelope, xhr.status));
    };
    xhr.send(isUpload ? body : JSON.stringify(body));
  });
}

/** The request got no reply, or a proxy's. */
function noEnvelope(status) {
  if (status === 413) return { reason: "too_large", msg: gettext("This is too large to send.") };
  return { reason: "unreachable", msg: gettext("The server cannot be reached. Check your connection and try again.") };
}

let pinnedToken = null;

function cookieToken() {
  return (document.cookie.match(/(?:^|; )csrftoken=([^;]*)/) || ["", ""])[1];
}

export function csrfToken() {
  return pinnedToken || cookieToken();
}

/** A login changes the token, so a page that keeps its own cannot write in the name of the next person. */
export function pinLogin() {
  pinnedToken = cookieToken();
}

export function isPinnedLogin() {
  return pinnedToken === cookieToken();
}

let offeringLogin = false;

async function offerLogin() {
  if (offeringLogin) return;
  offeringLogin = true;
  const agreed = await confirm({
    title: gettext("Your login has expired"),
    message: gettext("Log in again, and you will come back to this page."),
    action: gettext("Log in again"),
  });
  offeringLogin = false;
  if (agreed) location.reload();
}
