"""The class or grade that a sheet's title names, or a caption above its pupils."""

import re

from identity.actions.records import normalize_label
from identity.models.grades import grade_in
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

GRADE = (
    r"(?:[高初]中?[一二三四1-4](?:年级)?|(?:[一二三四五六七八九]|(?<![0-9])[1-9])(?:年级?)?|[0-9]{2,4}[级届])"
)
NUMBER = r"(?:[0-9]{1,2}|[一二三四五六七八九十]{1,3}|[A-Z])"
LIST_WORDS = re.compile(
    r" ?(?:学生)?(?:名单|花?名册|信息|通讯录|成绩)?(?:登记)?表?$| (?:list|roster)$", re.IGNORECASE
)
CLASS_TITLE = re.compile(
    rf".{{1,12}}(?<![全各分本值上加排按])班|{GRADE} ?\({NUMBER}\)|[高初][一二三四]{NUMBER}|[1-9][0-2][0-9]"
    r"|(?i:class [0-9a-z]{1,3}|(?:(?:grade|year) ?)?[0-9]{1,2} ?[a-z])"
)
GRADE_TITLE = re.compile(
    r"[高初][一二三四1-4](?:年级)?|[一二三四五六七八九1-9]年级|(?:Grade|Year) [0-9]{1,2}"
)
CLASS_IN_CAPTION = re.compile(
    rf"(?:班级|[Cc]lass) ?: ?([^\s:]+(?: [0-9A-Z]+\b)*)(?!\S)|({GRADE} ?\(?{NUMBER}\)? ?班)"
)
LONGEST_CAPTION = 200


def class_of(table: Table) -> str:
    """A caption counts where the title says less: it is often left over from the sheet that was copied."""
    title = LIST_WORDS.sub("", normalize_label(table.title))
    named = _class_in(title) or (title if CLASS_TITLE.fullmatch(title) else "")
    captioned = next(filter(None, map(class_in_caption, reversed(table.above))), "")
    return named if grade_in(named) else captioned or named


def grade_of(table: Table) -> str:
    title = LIST_WORDS.sub("", normalize_label(table.title))
    return title if GRADE_TITLE.fullmatch(title) else ""


def class_in_caption(line: Line) -> str:
    """Of a line such as `一(1)班学生名单`, or `班级：一(1)班` beside `班主任：示例师`."""
    texts = [normalize_label(str(cell)[:LONGEST_CAPTION]) for cell in line.cells if not is_blank(cell)]
    return _class_in("  ".join(texts)) if len(texts) == 1 or any(":" in text for text in texts[:2]) else ""


def _class_in(text: str) -> str:
    found = {labelled or spelt for labelled, spelt in CLASS_IN_CAPTION.findall(text)}
    return found.pop() if len(found) == 1 else ""
