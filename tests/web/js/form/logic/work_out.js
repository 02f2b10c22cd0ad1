// Runs the browser's evaluator for the tests in tests/web/form/logic/, which write forms to its input.

import { text } from "node:stream/consumers";

import "#web/form/fields/number.js";
import "#web/form/fields/scales.js";
import { workOut } from "#web/form/logic/evaluation.js";
import "#web/form/logic/functions.js";

function outcome({ values, ...schema }) {
  const { held, failed } = workOut(schema, values);
  return { held: Array.from(held, ([key, value]) => [key, value ?? null]), failed: Array.from(failed, (field) => field.key) };
}

const { schemas, tries } = JSON.parse(await text(process.stdin));
process.stdout.write(JSON.stringify(tries.map(({ schema, ...given }) => outcome({ ...schemas[schema], ...given }))));
