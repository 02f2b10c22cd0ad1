import { el, set } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { register } from "../renderers.js";
import { dropDown } from "./choices.js";

/** The options along a path, as far as it exists. */
function along(field, path) {
  const found = [];
  for (const value of path) {
    const option = below(field, found).find((one) => one.value === value);
    if (!option) break;
    found.push(option);
  }
  return found;
}

function below(field, chosen) {
  return chosen.length ? chosen[chosen.length - 1].children || [] : field.options;
}

const cascade = {
  grouped: true,
  show: (field, value) => along(field, value).map((option) => option.label).join(" / "),
  fit: (field, value) => along(field, value).map((option) => option.value),
  control({ field, value = [], change, attributes }) {
    const element = el(".fc-levels", { ...attributes, role: "group" });
    let path = value;

    function drawFrom(level) {
      while (element.children[level]) element.lastChild.remove();
      const options = below(field, along(field, path.slice(0, level)));
      if (level > path.length || !options.length) return;
      function take(chosen) {
        path = path.slice(0, level).concat(chosen || []);
        drawFrom(level + 1);
        change(path);
      }
      const id = `${attributes.id}-${level}`;
      const name = el("span", { id: `${id}-label`, hidden: true }, gettext("Level %(number)s", { number: level + 1 }));
      const named = { id, "aria-labelledby": `${attributes["aria-labelledby"]} ${name.id}` };
      element.append(el("div", {}, name, dropDown({ field, value: path[level], change: take, attributes: named }, options)));
      drawFrom(level + 1);
    }

    function problem() {
      const isUnfinished = path.length > 0 && element.children.length > path.length;
      Array.from(element.children, (level) => set(level, "data-invalid", isUnfinished && level === element.lastChild));
      return isUnfinished ? gettext("Please choose down to the last level.") : "";
    }

    drawFrom(0);
    return { element, problem };
  },
};

register({ cascade });
