// A request, for someone who decides on it.

import { renderAnswer } from "../../form/answer.js";
import { api } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { withRenderers } from "../field_types.js";
import { load, page, show } from "../layout.js";

load(async () => {
  const answer = await api.get("answer/detail", { answerId: page.answerId }).then(withRenderers);
  show(el("header.card.form-heading", {}, el("h1", {}, answer.formName)), renderAnswer(answer, answer.values));
});
