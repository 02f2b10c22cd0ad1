"""A class, its teacher and her sheet of marks."""

from types import SimpleNamespace

from identity.models import Membership
from identity.models.roles import Module, Role
from tests.notifications.families import guard, seat

SHEET = [
    ["高一(1)班期中考试成绩"],
    ["序号", "姓名", "班级", "语文", "数学", "平均", "名次", "评语"],
    [1, "示 甲", 1, 90, 81, 85.33333333333333, 1, "继续努力"],
    [2, "示例乙", 1, "缺考", 70.5, "#DIV/0!", 4, "继续努力"],
    [3, "示例同", 1, 60, None, 60, 3, "继续努力"],
    [4, "示例同", 1, 75, 76, 75.5, 2, "进步明显"],
    [None, "班级平均", None, 75, 75.8],
    [None, "及格率", None, "100%", "100%"],
]


def make_class(person):
    """Two of its five pupils have one name, and the other class has a namesake of the second."""

    def pupil(name, number):
        made = person(Role.STUDENT, name=name)
        Membership.objects.filter(person=made.id).update(number=number)
        return made

    names = ["示甲", "示例乙", "示例同", "示例同", "示例戊"]
    pupils = [pupil(name, f"00010{at}") for at, name in enumerate(names, 1)]
    teacher = person(Role.TEACHER, name="示例班主任", modules=[Module.CLASS_FORMS])
    mother, namesake = person(Role.PARENT, name="示例家长"), pupil("示例乙", "000201")
    room, other_room = seat("高一(1)班", *pupils, teacher=teacher), seat("高一(2)班", namesake)
    guard(mother, pupils[0], pupils[1], pupils[4])
    return SimpleNamespace(
        pupils=pupils, teacher=teacher, mother=mother, namesake=namesake, room=room, other_room=other_room
    )
