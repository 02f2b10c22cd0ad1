import { api } from "../../lib/api.js";
import { confirm, openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";

export async function remind({ anonymous }, { formUuid, schId }) {
  const agreed = await confirm({
    title: gettext("Remind those who have not answered?"),
    message: anonymous
      ? gettext("They see it under “My forms”, and get an e-mail if they have an address. You will not be told who they are.")
      : gettext("They and their guardians see it under “My forms”, and get an e-mail if they have an address. Nobody is reminded twice in a day."),
    action: gettext("Remind"),
  });
  if (!agreed) return;
  const { reminded, alreadyReminded, emails, robot } = await api.post("admin/data/remind", { formUuid }, { schId });
  const lines = [
    gettext("Reminded now: %(count)s", { count: reminded }),
    alreadyReminded > 0 && gettext("Already reminded today: %(count)s", { count: alreadyReminded }),
    emails > 0 && gettext("E-mails on their way: %(count)s", { count: emails }),
    robot && gettext("The group robot will post the counts."),
  ];
  openDialog({
    title: reminded ? gettext("The reminder is sent") : gettext("Nobody new to remind"),
    body: el("ul.stack.tight", {}, lines.filter(Boolean).map((line) => el("li", {}, line))),
    actions: [{ label: gettext("Close"), kind: "primary" }],
  });
}
