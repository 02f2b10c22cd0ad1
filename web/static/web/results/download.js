// A download by a plain form post: the browser writes the file to disk as it arrives, however large it is.

import { csrfToken } from "../lib/api.js";
import { el, uniqueId } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";

export function download(action, body) {
  // A frame for each download, since loading another would cancel one that has not begun.
  const frame = document.body.appendChild(el("iframe", { name: uniqueId(), hidden: true }));
  const fields = { csrfmiddlewaretoken: csrfToken(), json: JSON.stringify(body) };
  const inputs = Object.entries(fields).map(([name, value]) => el("input", { type: "hidden", name, value }));
  const form = document.body.appendChild(el("form", { method: "post", action, target: frame.name }, inputs));
  // A file never loads in the frame, so whatever does is a refusal.
  frame.addEventListener("load", () => {
    if (frame.contentDocument?.URL === "about:blank") return;
    toast(refusalIn(frame), "error");
    frame.remove();
  });
  form.submit();
  form.remove();
  toast(gettext("Preparing the file. It will appear among your downloads."));
}

function refusalIn(frame) {
  try {
    const { reason, msg } = JSON.parse(frame.contentDocument.querySelector("pre").textContent);
    return reason === "busy" ? `${msg} ${gettext("Then start the download again.")}` : msg;
  } catch {
    return gettext("The export failed. Reload the page and try again.");
  }
}
