import { request } from "../lib/api.js";
import { gettext } from "../lib/i18n.js";

/** Uploads a file and gives the attachment that names it. The form waits for it before it is sent. */
export function uploadFile(file, name, context, watchers = {}) {
  if (context.preview) return Promise.reject(new Error(gettext("Nothing is uploaded in a preview.")));
  const body = new FormData();
  body.append("file", file, name);
  return request("POST", "file/upload", { body, query: context.query, repeatable: true, ...watchers }).then(
    ({ id, key, fileName }) => ({ id, key, fileName }),
  );
}

/** Keeps the form from being sent until `work`, which never fails, is done. */
export function holdFor(work, context) {
  context.uploads.add(work);
  work.then(() => context.uploads.delete(work));
}
