from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import from_now, guard


def test_a_form_announces_its_steps_without_their_people_or_conditions(admin, teacher, student):
    steps = [
        {"name": "班主任", "by": "classTeacher"},
        {"name": "德育处", "by": {"people": [teacher.id]}, "if": "{days} > 31415"},
    ]
    reply = student.get("resolve", formUuid=admin.publish(field("days", "number"), settings={"steps": steps}))

    assert ok(reply)["filling"]["steps"] == [
        {"name": "班主任", "conditional": False},
        {"name": "德育处", "conditional": True},
    ]
    assert "31415" not in reply.text


def test_a_closed_form_leads_its_sender_alone_to_a_returned_request(admin, teacher, student, person):
    def returned_to(caller):
        return ok(caller.get("resolve", formUuid=form))["filling"]["returned"]

    mother, father = person(Role.PARENT), person(Role.PARENT)
    guard(mother, student)
    guard(father, student)
    settings = {"guardiansFill": True, "oncePer": "subject"}
    steps = [{"name": "德育处", "by": {"people": [teacher.id]}}]
    form = admin.publish(field("note"), field("proof", "upload"), settings=settings | {"steps": steps})
    answer = ok(mother.submit(form, {}, subjectId=student.id))["answerId"]
    assert returned_to(mother) == []

    ok(teacher.post("answer/decide", answerId=answer, revision=1, decision="return", comment="请附证明"))
    ok(admin.change(form, settings=settings | {"steps": [], "closesAt": from_now(days=-1)}))

    assert returned_to(mother) == [{"answerId": answer, "subjectId": student.id, "subjectName": "示例学生"}]
    assert returned_to(father) == returned_to(student) == []
    assert ok(mother.post("answer/check", formUuid=form, values={"note": "已附"})) == {"problems": []}
    ok(mother.post("answer/edit", answerId=answer, values={"proof": [mother.upload("证明.txt", b"x")]}))
    assert returned_to(mother) == []
