// The server's objections, kept by the field or group that they are about, wherever it has moved since.

import { showProblem, withItemNumber } from "../lib/console/components.js";
import { draft, emit, on } from "./draft/state.js";

/** The key of those that are about the form as a whole. */
export const FORM = "form";

let found = new Map();
on("replace", () => found.clear());

export const problemsOf = (block) => found.get(block) ?? [];
export const faultyBlocks = () => [...found.keys()];

/** Call it when sending the doc; give what it returns the errors of the reply. */
export function expectProblems() {
  const sent = draft.doc.groups.map((group) => ({ group, fields: [...group.fields] }));
  return (errors) => {
    found = new Map();
    for (const { field, msg } of errors) {
      const [, group, index, path] = field.match(/^groups\[(\d+)\](?:\.fields\[(\d+)\])?\.?(.*)/) ?? [];
      const block = index ? sent[group]?.fields[index] : sent[group]?.group;
      found.set(block ?? FORM, [...problemsOf(block ?? FORM), { path: block ? path : field, msg }]);
    }
    emit("problems");
  };
}

/** Shows each problem at the control in `root` whose `data-path` fits best. Gives those that none fits. */
export function showProblems(root, problems) {
  const boxes = [...root.querySelectorAll("[data-path]")];
  const messages = new Map(boxes.map((box) => [box, []]));
  const homeless = problems.filter(({ path, msg }) => {
    const box = boxes.findLast(({ dataset }) => path.startsWith(dataset.path) && !/^\w/.test(path.slice(dataset.path.length)));
    if (!box) return true;
    messages.get(box).push(withItemNumber(path.slice(box.dataset.path.length), msg));
    for (let folded = box.closest("details"); folded; folded = folded.parentNode.closest("details")) folded.open = true;
    return false;
  });
  for (const [box, said] of messages) showProblem(box, said.slice(0, 5).join(" "));
  return homeless;
}
