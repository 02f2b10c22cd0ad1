// The forms that use a dictionary, and publishing them again.

import { badge, button, loadInto, table } from "../lib/console/components.js";
import { admin, context, may } from "../lib/console/context.js";
import { designerPath } from "../lib/console/forms/actions.js";
import { changeList } from "../lib/console/forms/changes.js";
import { statusBadge } from "../lib/console/forms/labels.js";
import { ask } from "../lib/console/input_dialog.js";
import { api } from "../lib/api.js";
import { el } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";

const designs = may("create");
const mayPublish = (form) => designs && form.needsPublishing && (may("crossSchools") || form.schId === context.schId);

/** Publishing takes the whole draft, so all that has changed in it is shown, not only the dictionary. */
async function review(form) {
  const [path, query] = [`admin/forms/${form.formUuid}`, { schId: form.schId }];
  const { revision, editable } = await api.get(path, query);
  const { changes, problems } = await api.get(`${path}/diff`, query);
  const obstacle = editable
    ? problems.length > 0 && [gettext("It is left out until this is mended in the designer:"), " ", problems.map(({ msg }) => msg).join(" ")]
    : gettext("It is left out: only its managers can publish it.");
  const element = el(
    "section.stack.tight",
    {},
    el("h3.heading", {}, form.name),
    form.status === "disabled" && el("p.notice.warn", {}, gettext("The form is disabled. Publishing resumes collecting.")),
    obstacle ? el("p.notice.bad", {}, obstacle) : changeList(changes),
  );
  return { element, publish: !obstacle && (() => api.post(`${path}/publish`, { revision }, query)) };
}

export function usageView(dictionary) {
  const content = el(".stack");
  const reload = () => loadInto(content, listing);

  async function publishAgain(forms) {
    const reviews = await Promise.all(forms.map(review));
    async function submit() {
      for (const { publish } of reviews) if (publish) await publish();
    }
    await ask({ title: gettext("Publish again"), intro: reviews.map(({ element }) => element), action: gettext("Publish"), submit, wide: true });
    await reload();
  }

  const row = (form) => [
    designs && [0, context.schId].includes(form.schId) ? el("a.row-title", { href: designerPath(form) }, form.name) : el("span.row-title", {}, form.name),
    form.fieldLabels.join(" · "),
    el(".row", {}, statusBadge(form), form.needsPublishing && badge(gettext("Has the old options"), "warn")),
    el(".row-actions", {}, mayPublish(form) && button(gettext("Publish again"), () => publishAgain([form]), { look: "small" })),
  ];

  async function listing() {
    const { items } = await admin.get(`dicts/${dictionary.code}/usage`);
    if (!items.length) return el("p.hint", {}, gettext("No form uses it yet. In the designer, choose it as the source of a question's options."));
    // A disabled form is published only by itself, since that opens it again.
    const behind = items.filter((form) => mayPublish(form) && form.status === "published");
    const all = ngettext("Publish %(count)s form again", "Publish %(count)s forms again", behind.length);
    return [
      el(".scroller", {}, table([gettext("Form name"), gettext("Question"), gettext("Status"), ""], items.map(row))),
      behind.length > 1 && el("div", {}, button(all, () => publishAgain(behind), { look: "primary" })),
      !designs && items.some((form) => form.needsPublishing) && el("p.hint", {}, gettext("Ask someone who designs forms to publish them again.")),
    ];
  }

  reload();
  return { element: el("section.card.stack", {}, el("h2.heading", {}, gettext("Where it is used")), content), reload };
}
