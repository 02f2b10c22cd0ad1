"""The columns of a list of people, and the headings that schools give them."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from identity.directory import is_built_in
from identity.models.roles import Module, Role
from identity.selectors.login_modes import uses_passwords
from imports.importers.base import Target, fixed_target

REGISTER_NUMBERS = "学籍号|全国学籍号|国家学籍号|国网学籍号|学籍号码|学籍编号|学生学籍号"
STUDENT_NUMBERS = "学生学号|学生编号|校内学号|班内学号|student id|student no|pupil number"
NAMES = "名字|学生|学生姓名|教师姓名|full name|student name|pupil name"
CLASSES = "班级名称|所在班级|任教班级|任课班级|授课班级|行政班|班别|classes|class name"
PHONES = (
    "电话|手机|手机号|手机号码|电话号码|联系电话|联系方式|联系手机"
    "|phone|phone number|mobile|mobile number|tel|telephone"
)


class GuardianColumns(NamedTuple):
    numbers: str
    names: str
    words: str
    """What a heading calls this guardian."""
    labels: Sequence[object] = ()
    """Of the two columns, unless they are the template's."""


GUARDIANS = [
    GuardianColumns(
        "guardians",
        "guardian_names",
        "家长|监护人|家长1|家长一|监护人1|监护人一|第一监护人|成员1|parent|guardian|parent 1|guardian 1",
    ),
    GuardianColumns(
        "father_number",
        "father_name",
        "父亲|爸爸|father",
        (pgettext_lazy("people column", "Father's number"), pgettext_lazy("people column", "Father's name")),
    ),
    GuardianColumns(
        "mother_number",
        "mother_name",
        "母亲|妈妈|mother",
        (pgettext_lazy("people column", "Mother's number"), pgettext_lazy("people column", "Mother's name")),
    ),
    GuardianColumns(
        "second_guardian_number",
        "second_guardian_name",
        "家长2|家长二|监护人2|监护人二|第二监护人|其他监护人|成员2|parent 2|guardian 2",
        (
            pgettext_lazy("people column", "Second guardian's number"),
            pgettext_lazy("people column", "Second guardian's name"),
        ),
    ),
]


def people_targets() -> list[Target]:
    def named(choices: type[Role] | type[Module]) -> str:
        return _("One or more of: %(names)s") % {"names": "、".join(map(str, choices.labels))}

    by_id, built_in = not uses_passwords(), is_built_in()
    first, *others = GUARDIANS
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
            "register_number",
            pgettext_lazy("people column", "National student number"),
            REGISTER_NUMBERS,
            in_template=False,
        ),
        fixed_target(
            "staff_number",
            pgettext_lazy("people column", "Staff number"),
            "教师工号|教工号|职工号|staff id|staff no|employee number",
            in_template=False,
        ),
        fixed_target(
            "name",
            pgettext_lazy("people column", "Name"),
            NAMES,
            in_template=built_in,
            loosely="姓名|^(first|last|sur|given|family|legal|child|childs)name$",
        ),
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
            first.numbers,
            pgettext_lazy("people column", "Guardian's number"),
            f"guardian|家长编号|{_headings(first.words, PHONES)}",
            hint=_(
                "For a pupil: each guardian's number, or # and their user id. Their other guardians stay."
            ),
            beside=(first.names, PHONES),
        ),
        fixed_target(
            first.names,
            pgettext_lazy("people column", "Guardian's name"),
            f"{first.words.replace('|guardian|', '|')}|{_headings(first.words, '姓名|name')}",
            in_template=not by_id,
            hint=_("With a name, a guardian needs no row of their own."),
        ),
        *(target for each in others for target in _further_guardian(each)),
        fixed_target(
            "removed_guardians",
            pgettext_lazy("people column", "Remove guardian"),
            "删除家长|解除家长|移除监护人",
            in_template=False,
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


def _further_guardian(columns: GuardianColumns) -> list[Target]:
    number_label, name_label = columns.labels
    names = f"{columns.words}|{_headings(columns.words, '姓名|name')}"
    return [
        fixed_target(
            columns.numbers,
            number_label,
            _headings(columns.words, PHONES),
            in_template=False,
            beside=(columns.names, PHONES),
        ),
        fixed_target(columns.names, name_label, names, in_template=False),
    ]


@cache
def _headings(words: str, endings: str) -> str:
    """Such as `父亲电话`, `Father's phone`, `家长2电话` and `家长电话2`."""
    return "|".join(
        heading
        for word in words.split("|")
        for ending in endings.split("|")
        for heading in (word + ending, f"{word}'s{ending}", re.sub("(.*)([12])$", rf"\1{ending}\2", word))
        if heading != word
    )
