// /admin/forms/<uuid>/sharing: the form's link, who may read its answers, and the colleagues who have a share.

import { linkButton, loadInto } from "../lib/console/components.js";
import { admin, app, context, mayOn } from "../lib/console/context.js";
import { LEADER_WORDS, onPlatform } from "../lib/console/forms/bureau_shares.js";
import { showState, tabAddress } from "../lib/console/place/header.js";
import { linkView } from "../lib/console/place/link.js";
import { fetchReaders, readersNotices } from "../lib/console/place/readers.js";
import { el, put, uniqueId } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { sharesEditor } from "./shares.js";

const { form } = context;
const [link, readers, shares] = [el("div"), el(".stack.tight", { "aria-live": "polite" }), el("div")];

function card(title, tool, content) {
  const id = uniqueId();
  return el("section.card.stack", { "aria-labelledby": id }, el(".row", {}, el("h2.heading", { id }, title), tool), content);
}

function drawLink(now) {
  showState(now);
  put(link, linkView(now, { onSwitched: drawLink }));
}

const drawReaders = () => loadInto(readers, async () => readersNotices(await fetchReaders()));

/** My own share may have changed, and with it the tabs. */
async function onSaved({ isOwnChanged }) {
  if (!isOwnChanged) return drawReaders();
  const opens = async (path) => (await fetch(path, { method: "HEAD" })).ok;
  if (await opens(location.pathname)) return location.replace(location.pathname);
  return location.replace((await opens("/admin/forms")) ? "/admin/forms" : "/");
}

const toSettings = tabAddress("settings") && linkButton(gettext("Change in the settings"), tabAddress("settings"), { look: "small push" });
put(
  app,
  card(gettext("Link and QR code"), null, link),
  card(gettext("Who can see this"), toSettings, readers),
  mayOn(form, "share") && card(onPlatform ? LEADER_WORDS.title : gettext("Share with colleagues"), null, shares),
);
const offered = new URLSearchParams(location.search).get("offered") ?? undefined;
await Promise.all([
  // Only the definition has the code, for the link by code.
  loadInto(link, async () => linkView(mayOn(form, "view") ? await admin.get(`forms/${form.formUuid}`) : form, { onSwitched: drawLink })),
  drawReaders(),
  mayOn(form, "share") && loadInto(shares, () => sharesEditor(form, { offered, onSaved })),
]);
// Whoever came to add someone starts there, which on a phone is a screen further down.
if (offered) {
  shares.scrollIntoView({ block: "center" });
  shares.querySelector("input")?.focus({ preventScroll: true });
}
