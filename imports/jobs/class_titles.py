"""The class or grade that a sheet's title names, or a caption above its pupils."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from formcenter.errors import BadRequest
from identity.actions.records import normalize_label
from identity.models.spellings import class_key
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import Line

LONGEST_CAPTION = 200
GRADE = r"(?:[高初][一二三四1-4](?:年级)?|(?:[一二三四五六七八九1-9]|十[一二]?|1[0-2])年级)"
NUMBER = r"(?:[0-9]{1,2}|[一二三四五六七八九十]{1,3})"
SCHOOL_AND_TERM = re.compile(r"^.*(?:小学|中学|学校|幼儿园|学年度?|学期|[0-9]{4}年(?!级)(?:[春秋]季?)?) ?")
LIST_WORDS = re.compile(r" ?(?:学生)?(?:名单|花?名册|信息|通讯录|成绩)?(?:登记)?表?$|(?i: list| roster)$")
ENDS_IN_CLASS = re.compile(r"([^\s:,、]{1,20}?(?<![全各分本值上加排按]) ?班)(?:[^班]|班级|班主任)*")
LABELLED = re.compile(r"(?:^| )(?:班级|[Cc]lass)(?: ?: ?|  )([^\s:]+(?: [0-9A-Z]+\b)*)(?!\S)")
NUMBERED = re.compile(
    rf".*[0-9A-Z一二三四五六七八九十)] ?班|.{{1,6}}\({NUMBER}\)|{GRADE}{NUMBER}|[1-9][0-2][0-9]"
    r"|(?i:(?:(?:grade|year) ?[0-9]{1,2},? )?class [0-9a-z]{1,3}|(?:(?:grade|year) ?)?[0-9]{1,2} ?[a-z])"
)
SHORT = re.compile(r"[1-9][-.][0-9]{1,2}|[一二三四五六七八九][0-9]{1,2}|(?!19|20)[0-9]{2}[0-2][0-9]")
GRADE_TITLE = re.compile(rf"{GRADE}|(?:Grade|Year) [0-9]{{1,2}}")


def class_of(table: Table) -> str:
    """A caption counts where the title says less: it is often left over from the sheet that was copied."""
    title = _bare(table.title)
    named = _class_in(title) or (title if NUMBERED.fullmatch(title) or SHORT.fullmatch(title) else "")
    captioned = next(filter(NUMBERED.fullmatch, map(class_in_caption, reversed(table.above))), "")
    agrees = not named or class_key(captioned)[-len(class_key(named)) :] == class_key(named)
    return captioned if captioned and agrees and class_key(captioned) != class_key(named) else named


def classes_of(tables: Sequence[Table]) -> list[str]:
    """Alone, a title such as 暑托班 or 9-1 may be about something else, and must not move its pupils."""
    names = list(map(class_of, tables))
    if len(tables) == 1:
        return names if NUMBERED.fullmatch(names[0]) else [""]
    first_titles: dict[tuple[str, ...], str] = {}
    for table, name in zip(tables, names, strict=True):
        if name and (first := first_titles.setdefault(class_key(name), table.title)) != table.title:
            message = _(
                "The sheets “%(first)s” and “%(second)s” both seem to be %(name)s. Name each for its class."
            )
            raise BadRequest(
                "sheets_unclear", message % {"first": first, "second": table.title, "name": name}
            )
    return names


def grade_of(table: Table) -> str:
    return title if GRADE_TITLE.fullmatch(title := _bare(table.title)) else ""


def class_in_caption(line: Line) -> str:
    """Of a line such as `示例小学一(1)班学生名单`, or `班级：一(1)班` beside `班主任：示例师`."""
    texts = [normalize_label(str(cell)[:LONGEST_CAPTION]) for cell in line.filled()]
    labelled = LABELLED.search("  ".join(texts))
    return labelled[1] if labelled else _class_in(_bare(texts[0]))


def _bare(text: str) -> str:
    return LIST_WORDS.sub("", SCHOOL_AND_TERM.sub("", normalize_label(text)))


def _class_in(text: str) -> str:
    """All that comes before 班, so that 东校区一(1)班 is not 一(1)班. 鲁班 is a name."""
    found = ENDS_IN_CLASS.fullmatch(text)
    is_class = found and not text[found.end(1) :].startswith(("级", "主任"))
    return found[1] if found and is_class and (len(found[1]) > 2 or NUMBERED.fullmatch(found[1])) else ""
