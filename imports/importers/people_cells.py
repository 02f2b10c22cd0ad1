"""The columns of a list of people, and what their cells mean."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from identity.actions.records import PersonKey, normalize_label
from identity.directory import is_built_in
from identity.models.roles import Module, Role, platform_id
from identity.selectors.login_modes import uses_cas
from imports.importers.base import FAILED_FORMULA, Target, fixed_target, in_every_language
from spreadsheets.reading.cells import TRUTHS, BadCell, as_text, digits_lost, excerpt, folded

Choice = TypeVar("Choice")

STUDENT_NUMBERS = "学籍号|学生学号|学生编号|student id|student no|pupil number"
NAMES = "名字|学生姓名|教师姓名|full name|student name|pupil name"
CLASSES = "班级名称|所在班级|任教班级|任课班级|授课班级|行政班|班别|classes|class name"
ROLE_WORDS = {
    Role.TEACHER: "老师|班主任|任课教师|年级组长|教职工",
    Role.STUDENT: "pupil",
    Role.PARENT: "监护人|guardian",
    Role.LEADER: "校长|校领导|学校领导|leader",
    Role.SCHOOL_ADMIN: "管理员|admin",
}
NO_RIGHTS = ("无权限", "no rights")
SEPARATORS = re.compile(r"[、,，;；|\t\r\n]")
PLACEHOLDER = re.compile(r"[-—–_/\\.?*×]+|暂?无|没有|未知|不详|待定|待补充?|未填写?|n/a|none|null")
SLASH_BETWEEN_PHONES = re.compile(r"(?<=[0-9]{7}) ?/ ?(?=[0-9]{7})")
SCIENTIFIC_NUMBER = re.compile(r"[0-9]\.[0-9]+[eE]\+?[0-9]+|[0-9][eE]\+[0-9]+")
CLASS_WITHOUT_GRADE = re.compile(r"\(?([0-9]{1,2}|[一二三四五六七八九十]+|[A-Z])\)?班?")


def people_targets() -> list[Target]:
    def named(choices: type[Role] | type[Module]) -> str:
        return _("One or more of: %(names)s") % {"names": "、".join(map(str, choices.labels))}

    by_id, built_in = uses_cas() or not is_built_in(), is_built_in()
    return [
        fixed_target(
            "user_id",
            pgettext_lazy("people column", "User ID"),
            "userid|uid|用户编号|平台用户ID",
            in_template=by_id,
            hint=_("The person's id on the platform."),
        ),
        fixed_target(
            "number",
            pgettext_lazy("people column", "Number"),
            "编号|学工号|学号或工号|工号/学号",
            hint=_("A student or staff number; for a parent, say, a phone number."),
        ),
        fixed_target(
            "student_number",
            pgettext_lazy("people column", "Student number"),
            STUDENT_NUMBERS,
            in_template=False,
        ),
        fixed_target(
            "staff_number",
            pgettext_lazy("people column", "Staff number"),
            "教师工号|教工号|职工号|staff id|staff no|employee number",
            in_template=False,
        ),
        fixed_target("name", pgettext_lazy("people column", "Name"), NAMES, in_template=built_in),
        fixed_target(
            "roles",
            pgettext_lazy("people column", "Role"),
            "角色|人员类型|人员类别",
            in_template=built_in,
            hint=named(Role),
        ),
        fixed_target("grade", pgettext_lazy("people column", "Grade"), "year|所在年级", in_template=False),
        fixed_target(
            "classes",
            pgettext_lazy("people column", "Class"),
            CLASSES,
            hint=_("A pupil's class, or all that a teacher teaches. New names become classes."),
        ),
        fixed_target(
            "school_subject",
            pgettext_lazy("people column", "Subject"),
            "subjects|teaching subject|科目|任教学科|任教科目|任课科目|任课学科|所教学科|所教科目|授课科目",
            hint=_("What a teacher teaches in their classes."),
        ),
        fixed_target(
            "class_teacher_of",
            pgettext_lazy("people column", "Class teacher of"),
            "homeroom|homeroom class|homeroom teacher of|form tutor of|担任班主任班级|班主任所在班级"
            "|班主任所带班级|带班班级",
            hint=_("For a class teacher: the name of that class."),
        ),
        fixed_target(
            "is_class_teacher",
            pgettext_lazy("people column", "Is class teacher"),
            "是否为班主任|是否担任班主任",
            in_template=False,
        ),
        fixed_target(
            "head_of",
            pgettext_lazy("people column", "Head of grade"),
            "grade head of|head of year|负责年级|主管年级|管理年级|所管年级|年级组长年级",
            hint=_("The grades that a teacher is the head of."),
        ),
        fixed_target(
            "guardians",
            pgettext_lazy("people column", "Guardian's number"),
            "guardian|guardian phone|parent phone|家长编号|家长电话|家长手机|家长手机号|家长联系电话"
            "|监护人电话|监护人手机|监护人手机号",
            hint=_("For a pupil: each guardian's number, or # and their user id."),
        ),
        fixed_target(
            "guardian_names",
            pgettext_lazy("people column", "Guardian's name"),
            "guardian name|parent name|家长|监护人|监护人姓名",
            in_template=not by_id,
            hint=_("With a name, a guardian needs no row of their own."),
        ),
        fixed_target("email", pgettext_lazy("people column", "E-mail"), "电子邮箱|电子邮件|email address"),
        fixed_target(
            "modules",
            pgettext_lazy("people column", "Rights"),
            "模块权限",
            in_template=built_in,
            hint=named(Module),
        ),
    ]


def is_placeholder(cell: object) -> bool:
    """Whether the cell only says that there is no value, such as `-`, `N/A` or 无."""
    return bool(PLACEHOLDER.fullmatch(folded(str(cell))) or FAILED_FORMULA.fullmatch(str(cell)))


def as_list(cell: object) -> tuple[str, ...]:
    parts = tuple(filter(None, map(as_text, SEPARATORS.split(as_text(cell)))))
    if len(parts) > 1 and (placeholder := next(filter(is_placeholder, parts), None)):
        raise BadCell(_("Leave “%(cell)s” out of this list.") % excerpt(placeholder))
    return parts


def as_names(cell: object) -> tuple[str, ...]:
    return as_list(re.sub("[/／]", "、", as_text(cell)))


def as_person_number(cell: object) -> str:
    number = normalize_label(as_text(cell))
    if SCIENTIFIC_NUMBER.fullmatch(number):
        raise digits_lost(number)
    return number.removesuffix(".0") if number[:-2].isdigit() else number


def as_user_id(cell: object) -> int:
    if user_id := platform_id(as_text(cell).removesuffix(".0")):
        return user_id
    raise BadCell(_("A user id is a whole number above 0."))


def as_people(cell: object) -> tuple[PersonKey, ...]:
    keys = (key for part in as_list(cell) for key in SLASH_BETWEEN_PHONES.split(normalize_label(part)))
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
    return f"{grade}({found[1]})" + ("" if (grade + class_name).isascii() else "班")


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
