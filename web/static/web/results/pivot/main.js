// /admin/stats/pivot: one thing counted against another. Every number comes from the server.

import { showResults } from "../layout.js";

showResults(() => []);
