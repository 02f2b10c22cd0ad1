import { el } from "./dom.js";

const SHOWN_MS = { info: 4000, error: 8000 };

// In the page from the start: a screen reader announces only what changes in a region that it knows.
const region = document.body.appendChild(el(".fc-toasts", { "aria-live": "polite" }));

/** A passing message. `kind` is "info" or "error". */
export function toast(message, kind = "info") {
  const element = region.appendChild(el(`p.fc-toast.fc-toast-${kind}`, {}, message));
  setTimeout(() => element.remove(), SHOWN_MS[kind]);
}
