// One renderer per field type:
//   control({ field, value, change, attributes, context, nest })
//       gives { element, problem(value)?, showError(message, path)? } and calls change(value) as it is filled.
//       Its main element takes `attributes`. `problem` saves a round trip; the server has the last word.
//   show(field, value, context)   a value that is not empty, as text or nodes
//   fit(field, value)?            the part of an earlier version's value that this version still takes
//   hint(field)?                  the field's limits, in words
//   comparable(value)?            what a condition compares, where one value has two spellings
//   grouped?                      it is several inputs, so that its label belongs to none of them

import { cascade } from "./cascade.js";
import { multiselect, radio, select, yesNo } from "./choices.js";
import { email, idcard, phone } from "./contacts.js";
import { date, datetime, time } from "./dates.js";
import { image, upload } from "./files.js";
import { number } from "./number.js";
import { person } from "./person.js";
import { ranking } from "./ranking.js";
import { matrix, rating } from "./scales.js";
import { signature } from "./signature.js";
import { table } from "./table.js";
import { note, text, textarea } from "./texts.js";

export const RENDERERS = {
  text,
  textarea,
  number,
  date,
  datetime,
  select,
  radio,
  multiselect,
  switch: yesNo,
  upload,
  image,
  time,
  rating,
  phone,
  email,
  idcard,
  cascade,
  matrix,
  ranking,
  signature,
  table,
  person,
  note,
};
