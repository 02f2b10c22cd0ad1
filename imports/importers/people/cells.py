"""What the cells of a list of people mean."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from django.utils.translation import gettext as _

from identity.actions.records import PersonKey, normalize_grade, normalize_label, normalize_number
from identity.models.roles import Module, Role, platform_id
from identity.models.spellings import MOBILE
from imports.importers.base import FAILED_FORMULA, in_every_language
from spreadsheets.reading.cells import TRUTHS, BadCell, as_text, digits_lost, excerpt, folded

Choice = TypeVar("Choice")

ROLE_WORDS = {
    Role.TEACHER: "老师|班主任|任课教师|年级组长|教职工",
    Role.STUDENT: "pupil",
    Role.PARENT: "监护人|guardian",
    Role.LEADER: "校长|校领导|学校领导|leader",
    Role.SCHOOL_ADMIN: "管理员|admin",
}
NO_RIGHTS = ("无权限", "no rights")
DITTO = ("同上", "〃", '"', "ditto")
SEPARATORS = re.compile(r"[、,，;；|\t\r\n]")
PLACEHOLDER = re.compile(r"[-—–_/\\.?*×]+|暂?无|没有|未知|不详|待定|待补充?|未填写?|n/a|none|null")
SLASH_BETWEEN_PHONES = re.compile(r"(?<=[0-9 -]{6}[0-9]) ?/ ?(?=[0-9+][0-9 -]{6})")
PHONE = re.compile(r"[+(]*[0-9][0-9 ()-]{6,20}")
MAX_PHONE_DIGITS = 15
MOBILES = re.compile(rf"{MOBILE.pattern}(?: +{MOBILE.pattern})+")
NO_NAME = re.compile(r"共?[0-9][0-9./年月日 -]*[人名%]?|.*:.*|姓名|(full)?name|xm|必填|选填")
SCIENTIFIC_NUMBER = re.compile(r"[0-9]\.[0-9]+[eE]\+?[0-9]+|[0-9][eE]\+[0-9]+")
CLASS_WITHOUT_GRADE = re.compile(r"\(?([0-9]{1,2}|[一二三四五六七八九十]+|[A-Z])\)?班?")


def is_placeholder(cell: object) -> bool:
    """Whether the cell only says that there is no value, such as `-`, `N/A` or 无."""
    return bool(PLACEHOLDER.fullmatch(folded(str(cell))) or FAILED_FORMULA.fullmatch(str(cell)))


def as_list(cell: object) -> tuple[str, ...]:
    parts = tuple(filter(None, map(as_text, SEPARATORS.split(as_text(cell)))))
    if len(parts) > 1 and (placeholder := next(filter(is_placeholder, parts), None)):
        raise BadCell(_("Leave “%(cell)s” out of this list.") % excerpt(placeholder))
    return parts


def as_name(cell: object) -> str:
    if NO_NAME.fullmatch(folded(name := as_text(cell))):
        raise BadCell(_("“%(cell)s” is not a name. Is this row a count or a signature?") % excerpt(name))
    return name


def as_classes(cell: object) -> tuple[str, ...]:
    if folded(text := as_text(cell)) in DITTO:
        raise BadCell(_("Write the class's name in place of “%(cell)s”.") % excerpt(text))
    return as_list(cell)


def as_names(cell: object) -> tuple[str, ...]:
    return as_list(re.sub("[/／]", "、", as_text(cell)))


def as_person_number(cell: object) -> str:
    number = normalize_number(as_text(cell))
    if SCIENTIFIC_NUMBER.fullmatch(number):
        raise digits_lost(number)
    return number.removesuffix(".0") if number[:-2].isdigit() else number


def as_user_id(cell: object) -> int:
    if user_id := platform_id(as_text(cell).removesuffix(".0")):
        return user_id
    raise BadCell(_("A user id is a whole number above 0."))


def as_people(cell: object) -> tuple[PersonKey, ...]:
    parts = (part for each in as_list(cell) for part in SLASH_BETWEEN_PHONES.split(normalize_label(each)))
    keys = (key for part in parts for key in _phones(part))
    return tuple(as_user_id(key[1:]) if key.startswith("#") else as_person_number(key) for key in keys)


def as_roles(cell: object) -> frozenset[Role]:
    return _chosen(cell, _roles(), [str(label) for label in Role.labels])


def as_modules(cell: object) -> frozenset[Module]:
    if folded(as_text(cell)) in map(folded, NO_RIGHTS):
        return frozenset()
    return _chosen(cell, _modules(), [str(label) for label in Module.labels])


def as_led_classes(cell: object) -> tuple[str, ...]:
    if folded(text := as_text(cell)) in TRUTHS and not text.isdigit():  # or 是 would become a class
        raise BadCell(class_needed_message())
    return as_list(cell)


def class_needed_message() -> str:
    return _("Give the name of the class teacher's class, under “Class teacher of”.")


def in_grade(grade: str | None, class_name: str) -> str:
    """`1班` of 高一 and `1班` of 高二 are two classes."""
    if not grade or not (found := CLASS_WITHOUT_GRADE.fullmatch(normalize_label(class_name))):
        return class_name
    if grade.isdigit() and found[1].isdigit():
        grade = normalize_grade(grade)
    return f"{grade}({found[1]})" + ("" if (grade + class_name).isascii() else "班")


def _phones(text: str) -> list[str]:
    """A space may be inside a phone number, or between two."""
    if MOBILES.fullmatch(text):
        return MOBILE.findall(text)
    if PHONE.fullmatch(text) and sum(map(str.isdigit, text)) <= MAX_PHONE_DIGITS:
        return [re.sub("[ ()]", "", text)]
    return [text]


def _chosen(cell: object, known: Mapping[str, Choice], labels: list[str]) -> frozenset[Choice]:
    names = as_list(cell) or (as_text(cell),)
    if unknown := [name for name in names if folded(name) not in known]:
        message = _("“%(cell)s” is none of these: %(names)s")
        raise BadCell(message % (excerpt(unknown[0]) | {"names": "、".join(labels)}))
    return frozenset(known[folded(name)] for name in names)


@cache
def _roles() -> dict[str, Role]:
    return {
        folded(word): role
        for role in Role
        for word in (role.name, *in_every_language(role.label), *ROLE_WORDS.get(role, role.name).split("|"))
    }


@cache
def _modules() -> dict[str, Module]:
    return {folded(word): each for each in Module for word in (each.value, *in_every_language(each.label))}
