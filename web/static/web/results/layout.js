// What the tabs of a form's results share: its schema, the filters that they carry along, and whose answers they show.

import { icon, loadInto } from "../lib/console/components.js";
import { admin, app, context } from "../lib/console/context.js";
import { leadResultTabs } from "../lib/console/place/header.js";
import { notPublished } from "../lib/console/place/link.js";
import { takesValue } from "../form/answer.js";
import "../form/fields/index.js";
import { fieldsOf } from "../form/values.js";
import { el, put } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { scopeNote, showScopes } from "./scope.js";
import { address, criteria, follow, keepOutOfAddress, params, statusAsFilter } from "./url_state.js";

/** `draw(form)` gives the view, or a promise of it. A form is its current schema, and what `formOf` adds. */
export function showResults(draw) {
  if (!context.form.version) return put(app, notPublished(context.form, "inbox", gettext("Publish the form and send its link, and the results appear here.")));
  return loadInto(app, async () => {
    const schema = await admin.get("data/schema", { formUuid: context.formUuid });
    const form = formOf(schema);
    keepOutOfAddress(form.sensitiveKeys);
    if (form.hasSteps) statusAsFilter();
    follow(params, () => leadResultTabs((path) => address(path, { form: params().form, filters: params().filters, status: criteria().status })));
    showScopes(form, schema.scopes);
    return [scopeNote, form.anonymous && anonymity(form), await draw(form)];
  });
}

function formOf(schema) {
  const fields = fieldsOf(schema.groups).filter(takesValue);
  const retiredFields = schema.retiredFields.filter(takesValue);
  const sensitiveKeys = [...fields, ...retiredFields].filter((field) => field.sensitive).map(({ key }) => key);
  return { ...schema, fields, retiredFields, sensitiveKeys, anonymous: Boolean(schema.settings.anonymous) };
}

function anonymity(form) {
  const text = form.settings.oncePer === "teacher"
    ? gettext("This form is anonymous. New answers appear once five rate the same teacher, when the form closes, or by the next day. If you teach, those that rate you are left out of every list and number.")
    : gettext("This form is anonymous. New answers appear five at a time, in random order. Fewer than five appear when the form closes, or by the next day.");
  return el(".notice.info", {}, icon("visibility_off"), el("p", {}, text));
}
