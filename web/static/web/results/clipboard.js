import { openDialog } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/toast.js";

/** A page on plain HTTP, as on many an intranet, has only the older way, which copies what is selected. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const title = gettext("Press Ctrl+C to copy");
    const box = el("textarea.input", { value: text, rows: 8, readonly: true, "aria-label": title });
    const dialog = openDialog({ title, body: el(".stack", {}, box) });
    box.select();
    if (!document.execCommand("copy")) return;
    dialog.close();
  }
  toast(gettext("Copied"));
}
