"""Pupils rate teachers with every mix of rights. What each reads and counts must agree with the model."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from identity.models import ClassMember
from identity.models.roles import Role
from tests.answers.reports.ratings.steps import close, rate
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import seat
from tests.project.policy import model

CLASSES = ["一班", "二班"]
RIGHTS = list(
    product([model.TEACHER, model.LEADER], [set(), {model.STATS}, {model.DATA}], [None, "count", "read"])
)


@pytest.mark.parametrize("anonymous", [True, False])
def test_a_teacher_reaches_the_ratings_that_the_model_says(admin, person, anonymous):
    random, seen, callers = Random(0), Counter(), {}
    settings = {"oncePer": "teacher", "anonymous": anonymous, "teachersSeeClass": not anonymous}
    uuid = admin.publish(field("stars", "rating"), field("note"), audience=["STUDENT"], settings=settings)
    design = model.Design(["STUDENT"], {})
    form = model.Form(uuid, design, settings, {}, published=design)

    def admit(role, modules=(), **place):
        caller = person(Role(role), modules=list(modules))
        callers[admitted := model.Person(caller.id, {role}, set(modules), **place)] = caller
        return admitted

    pupils = [admit(model.STUDENT, in_class=name) for name in CLASSES]
    classes = {each.in_class: seat(each.in_class, callers[each]) for each in pupils}
    teachers = []
    for role, modules, access in RIGHTS:
        teachers.append(teacher := admit(role, modules, teaches=random.sample(CLASSES, random.randint(1, 2))))
        form.shares |= {teacher: access} if access else {}
        for name in teacher.teaches:
            ClassMember.objects.create(school_class=classes[name], person_id=teacher.id, teaches=True)
    ok(admin.share(uuid, *form.shares.items()))

    for number, (pupil, teacher) in enumerate(product(pupils, teachers)):
        went_through = rate(callers[pupil], uuid, teacher, note=str(number)).status_code == 200
        assert went_through == model.may_rate(pupil, teacher)
        seen["rate", went_through] += 1
        if went_through:
            sender = None if anonymous else pupil
            form.answers.append(model.Answer(form, number, {}, sender, sender, None, None, target=teacher))
    close(admin, uuid)

    for teacher in teachers:
        listed, counted = (
            callers[teacher].post(f"admin/data/{path}", formUuid=uuid, **query).json()["data"]
            for path, query in (("list", {"size": 100}), ("stats", {}))
        )
        read, count = (
            {each.number for each in form.answers if model.reaches(teacher, ability, each)}
            for ability in ("read", "count")
        )
        assert {int(each["values"]["note"]) for each in (listed["items"] if listed else [])} == read, teacher
        assert (counted["total"] if counted else 0) == len(count), teacher
        seen.update([("read", bool(read)), ("count", bool(count))])

    assert len(seen) == 6, "rating, reading and counting are each both allowed and refused"
