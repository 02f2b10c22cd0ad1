"""The demo school's people. Nobody is called this: the pupils are fruit and the staff are trees."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

from identity.actions.records import PersonRecord
from identity.models.roles import Module, Role
from identity.permissions import Viewer, viewer_for

SCHOOL = "示例实验中学"
BUREAU = "示例区教育局"
OTHER_SCHOOLS = {
    "示例第一小学": "水杉主任",
    "示例第二中学": "雪松主任",
    "示例溪畔小学": "白桦主任",
    "示例山前学校": "黄杨主任",
}
"""With the name of each one's admin."""
GRADE = "初一"
CLASSES = (f"{GRADE}(1)班", f"{GRADE}(2)班")
SURNAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施"
FRUIT = "苹果 香蕉 橘子 葡萄 西瓜 草莓 芒果 荔枝 樱桃 柠檬 菠萝 石榴 枇杷 杨梅 山楂 柚子 椰子 蓝莓 柿子"
PUPILS_PER_CLASS = 24

ROOT, ADMIN, STUDENT, SIBLING, PARENT = "root", "admin", "student", "student2", "parent"
CLASS_TEACHERS = dict(zip(CLASSES, ("teacher1", "teacher2"), strict=True))
SUBJECT_TEACHER, HEAD, OFFICE, WORKER, GATE = "teacher3", "head", "office", "worker", "gate"


@dataclass(frozen=True)
class Login:
    """Someone whose login is printed."""

    about: str
    record: PersonRecord


@dataclass(frozen=True)
class Family:
    pupil: PersonRecord
    parent: PersonRecord
    phone: str


def _person(number: str, name: str, role: Role, *modules: Module) -> PersonRecord:
    return PersonRecord(number, name=name, roles=frozenset({role}), modules=frozenset(modules))


def _teacher(number: str, name: str, subject: str, *modules: Module, **posts: Any) -> PersonRecord:
    return replace(_person(number, name, Role.TEACHER, *modules), school_subject=subject, **posts)


def _pupil(number: str, name: str, school_class: str, parent: str) -> PersonRecord:
    roles = frozenset({Role.STUDENT})
    return PersonRecord(number, name=name, roles=roles, classes=(school_class,), guardians=(parent,))


def _class_teacher(school_class: str, name: str, subject: str, *more: Module) -> Login:
    number = CLASS_TEACHERS[school_class]
    rights = "class forms, and her pupils' answers" if more else "class forms alone"
    return Login(
        f"class teacher of {school_class}: {rights}; decides its leave requests",
        _teacher(number, name, subject, Module.CLASS_FORMS, *more, class_teacher_of=(school_class,)),
    )


LOGINS = (
    Login("school admin, with every module", _person(ADMIN, "青松管理员", Role.SCHOOL_ADMIN, *Module)),
    Login("school leader: all answers", _person("leader", "银杏校长", Role.LEADER, Module.DATA)),
    Login(
        f"teacher of {CLASSES[0]}, with the forms and answers rights",
        _teacher("teacher", "白杨老师", "语文", Module.DATA, Module.FORMS, classes=CLASSES[:1]),
    ),
    _class_teacher(CLASSES[0], "翠柏老师", "地理", Module.DATA),
    _class_teacher(CLASSES[1], "垂柳老师", "数学"),
    Login(
        "teacher of both classes, with no rights",
        _teacher(SUBJECT_TEACHER, "红枫老师", "英语", classes=CLASSES),
    ),
    Login(
        f"head of the grade {GRADE}: class forms alone; decides leave of more than 3 days",
        _teacher(HEAD, "香樟老师", "历史", Module.CLASS_FORMS, classes=CLASSES, head_of=(GRADE,)),
    ),
    Login(f"pupil of {CLASSES[0]}", _pupil(STUDENT, "林桃子", CLASSES[0], PARENT)),
    Login(f"pupil of {CLASSES[1]}", _pupil(SIBLING, "林李子", CLASSES[1], PARENT)),
    Login("parent of those two", _person(PARENT, "林果树", Role.PARENT)),
    Login("office, with no rights: gives out the repairs", _person(OFFICE, "榆树干事", Role.WORK_ACCOUNT)),
    Login("worker, with no rights: does the repairs", _person(WORKER, "槐树师傅", Role.WORK_ACCOUNT)),
    Login(
        "gate keeper, with no rights: a share to read the leave requests",
        _person(GATE, "铁杉门卫", Role.WORK_ACCOUNT),
    ),
)
BUREAU_LEADER = Login(
    f"leader of {BUREAU}: handles one form in five schools", _person("bureau", "梧桐科长", Role.BUREAU)
)


def admin_of(school: str) -> PersonRecord:
    return _person(ADMIN, OTHER_SCHOOLS[school], Role.SCHOOL_ADMIN, *Module)


def viewer_of(user_id: int) -> Viewer:
    viewer = viewer_for(user_id)
    assert viewer, "just made"
    return viewer


def own_family(number: str) -> Family:
    """That of a pupil whose login is printed."""
    records = {login.record.number: login.record for login in LOGINS}
    return Family(records[number], records[PARENT], "13800000000")


def families() -> Iterator[Family]:
    """The families who have already answered. The printed logins have not, so they have something to try."""
    names = zip(cycle(SURNAMES), cycle(FRUIT.split()))
    for class_number, school_class in enumerate(CLASSES, 1):
        for pupil_number in range(1, PUPILS_PER_CLASS):
            number, name = f"2026{class_number:02d}{pupil_number:02d}", "".join(next(names))
            parent = _person(f"p{number}", f"{name}家长", Role.PARENT)
            yield Family(_pupil(number, name, school_class, f"p{number}"), parent, f"1380000{number[4:]}")
