import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, attached, bold, escaped, fromPlain, link, list, newLine } from "../../../../../web/static/web/designer/markdown/edits.js";

/** In these texts, ‹ and › are the ends of the selection. */
function check(edit, cases) {
  for (const [before, expected] of cases) {
    const { text, start, end } = edit({ text: before.replace(/[‹›]/g, ""), start: before.indexOf("‹"), end: before.indexOf("›") - 1 });
    assert.equal(`${text.slice(0, start)}‹${text.slice(start, end)}›${text.slice(end)}`, expected);
  }
}

test("bold is put on and taken off", () => {
  check((at) => bold(at, "字"), [
    ["‹注意：›请", "‹**注意：**›请"],
    ["‹**注意：**›请", "‹注意：›请"],
    ["**注‹›意**请", "‹注意›请"],
    ["**注意‹›**", "**注意**‹›"],
    ["a‹ b ›c", "a‹ **b** ›c"],
    ["请‹›看", "请**‹字›**看"],
    ["- ‹›", "- **‹字›**"],
    ["**甲**‹乙›", "‹**甲乙**›"],
    ["**甲**‹›", "**甲‹字›**"],
    ["‹甲**乙**丙›", "‹**甲乙丙**›"],
    ["‹- 甲\n\n1. 乙›", "‹- **甲**\n\n1. **乙**›"],
    ["‹**甲**\n**乙**›", "‹甲\n乙›"],
    ["‹3\\*›", "‹**3\\***›"],
    ["‹**3\\***›", "‹3\\*›"],
    [`[**${"\\*".repeat(99)}\n‹甲›`, `[**${"\\*".repeat(99)}\n‹**甲**›`],
    ["**a‹ ›b**", "‹a b›"],
  ]);
});

test("bold leaves a link whole", () => {
  check((at) => bold(at, "字"), [
    ["[官网](https://‹a›.example)", "‹**[官网](https://a.example)**›"],
    ["[‹官网›](https://a.example)", "‹**[官网](https://a.example)**›"],
  ]);
});

test("lines become a list, and ordinary again", () => {
  check(list, [
    ["‹›", "- ‹›"],
    ["带：\n水‹杯\n\n帽›子\n谢谢", "带：\n‹- 水杯\n- 帽子›\n\n谢谢"],
    ["‹甲\n›乙", "‹- 甲›\n\n乙"],
    ["‹- 甲\n- 乙›", "‹甲\n乙›"],
    ["- 甲\n- 乙‹›", "- 甲\n\n乙‹›"],
    ["‹1. 甲›", "‹- 甲›"],
  ]);
});

test("Enter closes bold words, continues a list, and ends it in an empty item", () => {
  check(newLine, [
    ["- 甲‹›", "- 甲\n- ‹›"],
    ["- **甲‹›**", "- **甲**\n- ‹›"],
    ["**甲‹›乙**", "**甲**\n‹›**乙**"],
    ["9. 甲‹›乙", "9. 甲\n10. ‹›乙"],
    ["- 甲\n- ‹›", "- 甲\n\n‹›"],
  ]);
  assert.equal(newLine({ text: "-1 度", start: 4, end: 4 }), undefined);
});

test("a plain text keeps its stars", () => {
  check(fromPlain, [
    ["3*4*5 ‹张*三›", "3\\*4\\*5 ‹张\\*三›"],
    ["138****0000‹›", "138\\*\\*\\*\\*0000‹›"],
    ["* **甲**‹›", "* **甲**‹›"],
  ]);
});

test("what is typed for a link becomes an address, or nothing", () => {
  const cases = {
    " www.a.example/b c(d) ": "https://www.a.example/b%20c%28d%29",
    "HTTP://a.example": "HTTP://a.example",
    "010-1234 5678": "tel:01012345678",
    "a@b.example": "mailto:a@b.example",
    "javascript:a.b()": "",
    "https://": "",
    学校官网: "",
  };
  for (const [typed, address] of Object.entries(cases)) assert.equal(addressOf(typed), address);
});

test("a link replaces the selection, and an upload gets a line of its own", () => {
  check((at) => link(at, escaped("[甲]"), "tel:110"), [["快!‹打›", "快! [\\[甲\\]](tel:110)‹›"]]);
  check((at) => attached(at, { id: "1", fileName: "a_b.png" }, true), [
    ["**甲‹›**", "**甲**\n![a\\_b](file:1)\n‹›"],
    ["‹甲›乙", "甲\n![a\\_b](file:1)\n‹›乙"],
    ["[‹›甲](tel:1)\n乙", "[甲](tel:1)\n![a\\_b](file:1)\n‹›乙"],
  ]);
  check((at) => attached(at, { id: "1", fileName: "须知.pdf" }, false), [["‹›", "[须知.pdf](file:1)\n‹›"]]);
});
