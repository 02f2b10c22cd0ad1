// The options of a field as bars.

import { button } from "../../lib/console/components.js";
import { formatNumber, formatShare } from "../../lib/console/format.js";
import { el, put } from "../../lib/dom.js";
import { gettext } from "../../lib/i18n.js";
import { bar } from "../charts.js";
import { leadingToBucket } from "./drill_down.js";

const MOST_AT_FIRST = 12;
const MORE_AT_ONCE = 100;

export function bars(field, total) {
  const { buckets } = field;
  const row = (bucket) => {
    const { label, count } = bucket;
    return bar({ label, part: count, whole: total, figure: formatNumber(count), share: formatShare(count, total) }, leadingToBucket(field, bucket));
  };
  if (buckets.length <= MOST_AT_FIRST) return el("ul.bars", {}, buckets.map(row));

  // In a long list the defined order would bury the few options that matter.
  const commonest = [...buckets].sort((one, other) => other.count - one.count);
  const [list, note] = [el("ul.bars"), el("span.hint", { role: "status" })];
  const more = button(gettext("Show more"), () => extend(MORE_AT_ONCE), { look: "small no-print" });
  function extend(count) {
    list.append(...commonest.slice(list.children.length, list.children.length + count).map(row));
    put(note, gettext("The commonest %(shown)s of %(all)s", { shown: list.children.length, all: formatNumber(buckets.length) }));
    more.hidden = list.children.length === buckets.length;
  }
  extend(MOST_AT_FIRST);
  return [list, el(".row", {}, note, more)];
}
