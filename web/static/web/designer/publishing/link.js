// The link and QR code of a published form.

import { button, control, emptyState, linkButton } from "../../lib/console/components.js";
import { context } from "../../lib/console/context.js";
import { disableForm, enableForm, resultPages } from "../../lib/console/forms/actions.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { toast } from "../../lib/toast.js";
import { draft, emit } from "../draft/state.js";
import { readersCard } from "../settings/readers.js";

function copyable(label, link, hint, look) {
  const input = el("input.input", { readonly: true, value: link, onfocus: () => input.select() });
  function copy() {
    input.select();
    // Not navigator.clipboard, which a school's plain-HTTP intranet does not have.
    toast(document.execCommand("copy") ? gettext("The link is copied.") : gettext("Press Ctrl+C to copy the link."));
  }
  const box = control(label, input, hint);
  const line = el(".copyable");
  input.replaceWith(line);
  line.append(input, button(gettext("Copy the link"), copy, { look, symbol: "content_copy" }));
  return box;
}

function linkByCode({ code, appCode }) {
  const link = new URL(`/f/${code}`, context.link);
  if (appCode !== context.defaultAppCode) link.searchParams.set("appCode", appCode);
  return link.href;
}

/** `redraw` is called when the form's status has changed. */
export function linkView(publishButton, redraw) {
  const { form } = draft;
  if (!form.version) return emptyState("qr_code_2", gettext("Not published yet"), gettext("Publish the form, and its link and QR code appear here."), form.editable && publishButton);
  const switching = (act) => async () => {
    draft.form = (await act(form)) || form;
    emit("status");
    redraw();
  };
  const code = `/admin/forms/${form.formUuid}/qr.png`;
  const state =
    form.status === "published"
      ? el(".notice.good", {}, el("p", {}, gettext("Published. Those who are to fill it also find it under “My forms”.")), form.editable && button(gettext("Stop collecting"), switching(disableForm), { look: "small" }))
      : el(".notice.warn", {}, el("p", {}, gettext("Disabled. Nobody can fill it now.")), form.editable && button(gettext("Resume collecting"), switching(enableForm), { look: "small" }));
  return el(
    ".stack",
    {},
    state,
    el(
      "section.card.form-link",
      {},
      el(
        ".stack",
        {},
        copyable(gettext("Link"), context.link, gettext("Post it in a class chat. It stays the same through new versions, and asks people to log in."), "primary"),
        !form.classForm && copyable(gettext("Link by code"), linkByCode(form), gettext("For a portal's menu. It opens whichever form has this code in the reader's school.")),
        el(".row", {}, resultPages(form).map(({ label, href, symbol }) => linkButton(label, href, { symbol })), linkButton(gettext("Open the form"), context.link, { symbol: "open_in_new", target: "_blank" })),
      ),
      el(
        ".stack.tight",
        {},
        el("img", { src: code, alt: gettext("QR code of the link"), width: 180, height: 180 }),
        linkButton(gettext("Download the QR code"), code, { symbol: "download", download: `${form.code}.png` }),
      ),
    ),
    readersCard(),
  );
}
