"""What each level of share, and the right to count, opens of a form's answers."""

import pytest

from identity.models import AuditEntry, ClassMember, Membership
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported, zipped
from tests.answers.wire import act, detail, eq, prefix, reason, stats
from tests.callers import ids, ok, refusal
from tests.factories import field, options
from tests.imports.sheets import counts, imported, problems, started, upload, uploaded
from tests.notifications.families import seat


@pytest.fixture
def form(admin):
    return admin.publish(
        field("pick", "radio", searchable=True, options=options("a", "b")),
        field("illness", "radio", searchable=True, sensitive=True, options=options("a", "b")),
        field("who", "person", searchable=True),
        *(field(kind, kind, searchable=True) for kind in ("text", "textarea", "phone", "email", "idcard")),
        field("photo", "upload"),
        field("report", "upload", sensitive=True),
        settings={"teachersSeeClass": True},
    )


@pytest.fixture
def holder(admin, person, form):
    def share(access, **rights):
        ok(admin.share(form, (colleague := person(Role.TEACHER, **rights), access)))
        return colleague

    return share


@pytest.fixture(params=["right", "share"])
def counter(request, person, holder):
    return holder("count") if request.param == "share" else person(Role.LEADER, modules=[Module.STATS])


def test_a_counter_cannot_single_anyone_out(admin, student, counter, form):
    student.answer(form, pick="a", who=[admin.id], text="示例甲")
    texts = ("text", "textarea", "phone", "email", "idcard")
    filters = [
        eq("who", admin.id),
        eq("illness", "a"),
        eq("$subjectId", student.id),
        *(prefix(key, "1") for key in texts),
    ]

    for wanted in filters:
        for path in ("stats", "report", "export/stats"):
            assert refusal(counter.post(f"admin/data/{path}", formUuid=form, filters=[wanted]))[:2] == (
                403,
                3,
            )
    for key in ("who", "illness", *texts):
        assert refusal(counter.post("admin/data/stats", formUuid=form, field=key))[:2] == (403, 3)
    assert stats(counter, form, filters=[eq("pick", "a")], field="pick")["total"] == 1


def test_nor_is_a_counter_offered_such_fields(admin, counter, form):
    def charted(caller):
        return [each["key"] for each in ok(caller.post("admin/data/report", formUuid=form))["fields"]]

    assert [each["key"] for each in ok(counter.get("admin/data/filterFields", formUuid=form))] == ["pick"]
    assert (charted(counter), charted(admin)) == (["pick"], ["pick", "who"])


def test_a_reader_gets_masks_and_no_way_around_them(student, holder, form):
    photo, report = student.upload("a.txt", b"photo"), student.upload("b.txt", b"report")
    answer, reader = student.answer(form, illness="a", photo=[photo], report=[report]), holder("read")
    asked = {"formUuid": form}

    assert reader.rows(form)[0]["values"]["illness"] == exported(reader, form)[0]["illness"] == "****"
    assert detail(reader, answer)["actions"] == []
    assert b"photo" in zipped(reader, form).values()
    assert b"report" not in zipped(reader, form).values()
    assert reader.get(f"file/{photo['id']}").getvalue() == b"photo"
    replies = [
        reader.get(f"file/{report['id']}"),
        *(reader.get(f"admin/data/{path}", answerId=answer, reveal=True) for path in ("detail", "log")),
        *(
            reader.post(f"admin/data/{path}", **asked, reveal=True)
            for path in ("list", "export", "export/attachments")
        ),
        reader.post("admin/data/list", **asked, filters=[eq("illness", "a")]),
        reader.post("admin/data/stats", **asked, field="illness"),
    ]
    assert {reply.status_code for reply in replies} == {403}
    assert not AuditEntry.objects.filter(action__startswith="sensitive").exists()


def test_a_handler_reveals_and_it_is_logged(student, holder, form):
    student.answer(form, illness="a")
    handler = holder("handle")

    assert handler.rows(form, reveal=True)[0]["values"]["illness"] == "a"
    assert AuditEntry.objects.get(action="sensitive.revealed").operator_id == handler.id


class TestAShareBesideAModuleRight:
    """The share's rows must not get the module's abilities."""

    @pytest.fixture
    def answers(self, person, student, form):
        return student.answer(form, illness="a", text="甲"), person(Role.STUDENT).answer(
            form, illness="a", text="甲"
        )

    def test_counting_all_does_not_list_all(self, holder, student, form, answers):
        seat("一班", student, teacher=(teacher := holder("count", modules=[Module.DATA])))

        assert ids(teacher.rows(form)) == [answers[0]]
        assert [
            stats(teacher, form, **more)["total"] for more in ({}, {"listed": True}, {"field": "text"})
        ] == [2, 1, 1]
        assert reason(teacher.get("admin/data/detail", answerId=answers[1])) == "outside_scope"

    def test_reading_all_does_not_reveal_or_handle_all(self, holder, student, form, answers):
        seat("一班", student, teacher=(teacher := holder("read", modules=[Module.DATA])))

        assert ids(teacher.rows(form)) == list(answers)
        assert (
            ids(teacher.rows(form, reveal=True))
            == ids(teacher.rows(form, eq("illness", "a")))
            == [answers[0]]
        )
        assert reason(teacher.get("admin/data/detail", answerId=answers[1], reveal=True)) == "outside_scope"
        assert [reason(act(teacher, "status", each, status="done")) for each in answers] == [
            None,
            "outside_scope",
        ]


def test_cached_counts_go_with_the_class(teacher, student, form):
    seat("一班", student, teacher=teacher)
    student.answer(form)
    assert stats(teacher, form)["total"] == 1

    ClassMember.objects.filter(person=teacher.id).delete()

    assert stats(teacher, form)["total"] == 0


def test_a_share_of_a_platform_form_covers_one_schools_answers(
    admin, super_admin, other_admin, person, student
):
    form, reader = super_admin.publish(school=0), person(Role.TEACHER)
    ok(admin.share(form, (reader, "read")))
    ours, theirs = student.answer(form), other_admin.answer(form)

    assert ids(reader.rows(form)) == [ours]
    assert reason(reader.get("admin/data/detail", answerId=theirs)) == "answer_not_found"
    assert ok(other_admin.get(f"admin/forms/{form}/shares"))["items"] == []


def test_only_an_admin_gets_the_numbers_of_parents_and_staff(admin, person, student):
    form, reader, parent = (
        admin.publish(audience=["STUDENT", "PARENT"]),
        person(Role.TEACHER),
        person(Role.PARENT),
    )
    ok(admin.share(form, (reader, "read")))
    for who, number in ((student, "20260001"), (parent, "13800000001")):
        Membership.objects.filter(person=who.id).update(number=number)

    def numbers(caller):
        return [each["number"] for each in ok(caller.get("admin/data/missing", formUuid=form))["items"]]

    assert (numbers(admin), numbers(reader)) == (["13800000001", "20260001"], [None, "20260001"])
    student.answer(form)
    parent.answer(form)
    assert [row["subjectNumber"] for row in reader.rows(form)] == ["20260001", None]
    for caller, expected in ((admin, ["20260001", "13800000001"]), (reader, ["20260001", None])):
        rows = exported(caller, form, columns=["$answerNo", "$subjectNumber"])
        assert [[*row.values()][1] for row in rows] == expected


def test_a_handler_imports_into_that_form_and_cannot_look_up_people_off_its_roster(admin, person, student):
    form, handler = admin.publish(settings={"roster": {"people": [student.id]}}), person(Role.TEACHER)
    ok(admin.share(form, (handler, "handle")))
    for who, number in ((student, "1"), (person(Role.STUDENT, name="示例外班"), "2")):
        Membership.objects.filter(person=who.id).update(number=number)

    assert counts(imported(handler, "answers", "学号,note\n1,x", form)) == {"added": 1}
    refused = problems(started(handler, uploaded(handler, "answers", "学号,姓名,note\n2,猜,x", form)))
    assert list(refused) == ["A2"]
    assert "示例外班" not in refused["A2"]
    assert upload(handler, "answers", "note\nx", admin.publish()).status_code == 403


@pytest.mark.parametrize("settings", [{"staffFill": False}, {}])
def test_an_imports_messages_name_nobody_for_whom_the_handler_cannot_answer(admin, person, student, settings):
    form, handler = admin.publish(audience=["TEACHER"], settings=settings), person(Role.TEACHER)
    ok(admin.share(form, (handler, "handle")))
    Membership.objects.filter(person=student.id).update(number="1")

    refused = problems(started(handler, uploaded(handler, "answers", "学号,姓名,note\n1,猜,x\n2,猜,x", form)))

    assert refused["A2"] == refused["A3"]
