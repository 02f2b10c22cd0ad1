// The live preview: the fill page's renderer in a frame as narrow as a phone.

import { debounced } from "../../lib/console/components.js";
import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { draft, on } from "../draft/state.js";
import { isGroup } from "../draft/structure.js";
import { withHtml } from "../markdown/html.js";
import { withItems } from "../questions/value_input.js";

/** Gives { element, show(definition, keyToReveal) }. */
function phone() {
  const frame = el("iframe", { src: "/admin/forms/preview", title: gettext("Preview") });
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  let latest;

  async function show(definition, key) {
    const turn = (latest = {});
    const served = async (group) => ({ ...group, fields: await Promise.all(group.fields.map(withItems)) });
    const [groups] = await Promise.all([Promise.all(definition.groups.map(served)), loaded]);
    const schema = await withHtml({ ...definition, groups });
    if (turn === latest) frame.contentWindow?.postMessage({ schema, key }, location.origin);
  }

  return { element: el(".phone", {}, frame), show };
}

export function previewDialog(title, definition) {
  const { element, show } = phone();
  openDialog({ title, body: element });
  show(definition);
}

export function livePreview() {
  const { element, show } = phone();
  const follow = debounced(() => show(draft.doc, draft.selected && (isGroup(draft.selected) ? draft.selected.fields[0] : draft.selected)?.key), 200);
  on("edit", follow);
  on("arrange", follow);
  return el("section.preview", { "aria-label": gettext("Preview") }, element, el("p.hint", {}, gettext("Try it out. Nothing here is saved.")));
}
