// One answer as it goes on paper.

import { renderAnswer } from "../../../form/answer.js";
import { textOf } from "../../../form/renderers.js";
import { renderReview } from "../../../form/review.js";
import { el } from "../../../lib/dom.js";
import { gettext } from "../../../lib/i18n.js";
import { facts } from "../detail/facts.js";
import { rendering } from "../versions.js";

const PATIENCE_MS = 60_000;

function hasLoaded(image) {
  image.loading = "eager";
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, PATIENCE_MS, false);
    for (const type of ["load", "error"]) image.addEventListener(type, () => (clearTimeout(timer), resolve(type === "load")));
  });
}

/** A page without its signature must not pass for a page that was never signed. */
async function settle(image) {
  // A file's renderer replaces its picture when that fails.
  const place = image.closest(".fc-file") ?? image;
  if (await hasLoaded(image)) return true;
  place.replaceWith(el(place === image ? "p" : "li", { class: "lost-picture" }, gettext("This picture could not be loaded. See the answer on the screen.")));
  return false;
}

/** A promise of { element, isWhole }, once each picture has loaded or failed. `answer` has its own version's schema. */
export async function sheetOf(form, answer, position) {
  const { name, description, descriptionHtml } = answer.schema;
  const element = el(
    "article.sheet.flat",
    {},
    el("header", {}, el("h3", {}, name), el("strong", {}, [answer.subjectClass, answer.subjectClass && answer.subjectName].filter(Boolean).join(" ")), el("span.hint", {}, position)),
    facts(form, answer),
    description && el(".fc-form.sheet-text", {}, textOf(description, descriptionHtml)),
    renderAnswer({ ...answer, logic: answer.schema.logic }, answer.values, rendering(answer)),
    answer.review && el("section.steps", {}, renderReview(answer.review)),
    !answer.review && answer.remark && el("p.remark", {}, el("span.hint", {}, gettext("Remark")), " ", answer.remark),
  );
  const loaded = await Promise.all([...element.querySelectorAll("img")].map(settle));
  return { element, isWhole: loaded.every(Boolean) };
}
