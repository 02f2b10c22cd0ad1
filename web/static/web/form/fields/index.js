// Every field type, for the console. A filling page loads only those of its form.

import "../markdown/text.js";
import "./cascade.js";
import "./choices.js";
import "./contacts.js";
import "./dates.js";
import "./files.js";
import "./number.js";
import "./person.js";
import "./ranking.js";
import "./scales.js";
import "./signature.js";
import "./table.js";
import "./texts.js";
import "../logic/formulas.js";
import "../logic/functions.js";
