import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { nameOf, pickPerson } from "../people.js";
import { register } from "../renderers.js";

function name(userId, context) {
  const element = el("span.fc-option-label", {}, "…");
  nameOf(userId, context).then((found) => put(element, found));
  return element;
}

const person = {
  grouped: true,
  hint: ({ maxItems: max }) => (max > 1 ? gettext("Choose at most %(max)s.", { max }) : ""),
  show: (field, value, context) => el("ul.fc-tags", {}, value.map((userId) => el("li", {}, name(userId, context)))),
  control({ field, value = [], change, attributes, context }) {
    const list = el("ul.fc-people");
    const add = el("button.fc-button.fc-add", { type: "button", onclick: choose }, field.placeholder || gettext("Choose a person"));
    let chosen = value;

    function row(userId) {
      const onclick = () => take(chosen.filter((other) => other !== userId));
      const remove = el("button.fc-button.fc-plain.fc-remove", { type: "button", "aria-label": gettext("Remove"), onclick }, "×");
      return el("li.fc-file", {}, name(userId, context), remove);
    }

    async function choose() {
      const found = await pickPerson(field.label, context);
      if (found && !chosen.includes(found.userId)) take([...chosen, found.userId]);
    }

    function take(userIds) {
      chosen = userIds;
      draw();
      (add.hidden ? list.lastChild.lastChild : add).focus();
      change(chosen);
    }

    function draw() {
      put(list, chosen.map(row));
      add.hidden = chosen.length >= (field.maxItems || 1);
    }

    draw();
    return { element: el("div", { ...attributes, role: "group" }, list, add) };
  },
};

register({ person });
