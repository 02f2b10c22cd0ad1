"""What subjects and guardians see, who may answer for a pupil, and what a filler is told of that."""

import pytest

from identity.models import Guardianship
from identity.models.roles import Module, Role
from tests.answers.wire import act, at, picture, reason
from tests.callers import faults, ids, ok, refusal
from tests.factories import field, groups
from tests.imports.sheets import problems, started, uploaded
from tests.notifications.families import guard, seat

CONSENT = {"audience": ["PARENT"], "settings": {"guardiansFill": True, "oncePer": "subject"}}


@pytest.fixture
def mother(person, student):
    guard(mother := person(Role.PARENT, name="示例妈妈"), student)
    return mother


@pytest.fixture
def father(person, student):
    guard(father := person(Role.PARENT, name="示例爸爸"), student)
    return father


def mine(caller, **query):
    return ids(ok(caller.get("answer/mine", **query))["items"])


def about(sender, form, subject, **values):
    return ok(sender.submit(form, values, subjectId=subject.id))["answerId"]


def filling(caller, form):
    return ok(caller.get("resolve", formUuid=form))["filling"]


class TestSubjects:
    def test_a_pupil_does_not_read_a_teachers_form_about_them_by_any_call(self, admin, student):
        form = admin.publish(field("note", sensitive=True), field("scan", "upload"), audience=["TEACHER"])
        file = admin.upload("记录.txt", b"x")
        answer = about(admin, form, student, note="秘密", scan=[file])

        assert mine(student) == mine(student, formUuid=form) == []
        assert reason(student.get("answer/detail", answerId=answer)) == "outside_scope"
        assert reason(student.get("answer/mine", cursor=answer)) == "bad_cursor"
        assert reason(student.get(f"file/{file['id']}")) == "file_not_found"

    def test_nor_the_consent_that_a_parent_signed(self, admin, student, mother):
        form = admin.publish(field("id", "idcard"), field("signed", "signature"), **CONSENT)
        signature = mother.upload("签名.png", picture())
        about(mother, form, student, id="11010519491231002X", signed=[signature])

        assert mine(student) == []
        assert reason(student.get(f"file/{signature['id']}")) == "file_not_found"

    @pytest.mark.parametrize(
        ("settings", "readers"),
        [({}, {"teacher"}), ({"subjectSees": True}, {"teacher", "pupil"}), ({"subjectSees": False}, set())],
    )
    def test_by_default_only_a_subject_of_the_audience_reads(
        self, admin, teacher, student, settings, readers
    ):
        form = admin.publish(audience=["TEACHER"], settings=settings)
        subjects = {"teacher": teacher, "pupil": student}
        answers = {name: about(admin, form, subject) for name, subject in subjects.items()}

        assert {name for name, subject in subjects.items() if mine(subject) == [answers[name]]} == readers

    def test_the_default_does_not_follow_a_later_audience(self, admin, student):
        form = admin.publish(audience=["TEACHER"])
        about(admin, form, student)

        ok(admin.change(form, audience=["TEACHER", "STUDENT"], settings={"subjectSees": None}))
        ok(admin.post(f"admin/forms/{form}/publish"))

        assert mine(student) == []


class TestGuardians:
    def test_they_read_their_own_childs_on_the_forms_that_say_so(self, admin, person, student, mother):
        opened, closed = admin.publish(settings={"guardiansSee": True}), admin.publish()
        answer, _other = student.answer(opened), person(Role.STUDENT).answer(opened)
        hidden = student.answer(closed)

        assert mine(mother) == mine(mother, formUuid=opened) == [answer]
        assert not ok(mother.get("answer/detail", answerId=answer))["editable"]
        assert reason(mother.get("answer/detail", answerId=hidden)) == "outside_scope"
        assert reason(mother.post("answer/withdraw", answerId=answer)) == "not_the_submitter"
        Guardianship.objects.all().delete()
        assert mine(mother) == []

    def test_a_second_guardian_learns_who_answered_and_when_but_no_more(self, admin, student, mother, father):
        form = admin.publish(**CONSENT)
        with at("2020-03-02T08:30"):
            about(mother, form, student, note="同意")

        [child] = filling(father, form)["subjects"]

        assert child["answeredBy"] == {"userId": mother.id, "name": "示例妈妈"}
        assert child["answeredAt"] == "2020-03-02T08:30:00+08:00"
        assert ok(father.get("todo"))["items"][0]["subjects"] == [child]
        assert mine(father) == []

    def test_a_subject_who_may_not_read_is_not_told_who_answered(self, admin, student):
        form = admin.publish(settings={"subjectSees": False})
        about(admin, form, student)

        [me] = filling(student, form)["subjects"]

        assert (me["answered"], me["answeredBy"], me["answeredAt"]) == (True, None, None)


class TestAnsweringForOthers:
    @pytest.mark.parametrize("form", [CONSENT, {"groups": groups(field("signed", "signature"))}])
    def test_staff_do_not_give_a_consent_or_sign_for_a_pupil(self, admin, teacher, student, form):
        form = admin.publish(**form)

        for staff in (admin, teacher):
            assert refusal(staff.submit(form, {}, subjectId=student.id)) == (403, 3, "subject_forbidden")
            assert not filling(staff, form)["canFillForOthers"]

    def test_nor_by_import(self, admin, student):
        form = admin.publish(**CONSENT)

        job = started(admin, uploaded(admin, "answers", f"用户ID,note\n{student.id},同意", form))

        assert problems(job) == {"A2": "你无权为此人填写该表单。"}
        assert admin.rows(form) == []

    def test_unless_the_form_says_so_or_it_is_their_child(self, admin, teacher, student):
        opened = admin.publish(audience=["PARENT"], settings={"guardiansFill": True, "staffFill": True})
        guard(admin, student)

        about(teacher, opened, student)
        about(admin, admin.publish(**CONSENT), student)

    @pytest.mark.parametrize(("access", "expected"), [("read", "subject_forbidden"), ("handle", None)])
    def test_a_share_that_handles_fills_for_others_but_not_for_itself(
        self, admin, person, student, access, expected
    ):
        form, colleague = admin.publish(audience=["STUDENT"]), person(Role.TEACHER)
        ok(admin.share(form, (colleague, access)))

        assert reason(colleague.submit(form, {}, subjectId=student.id)) == expected
        assert reason(colleague.submit(form, {})) == "not_in_audience"

    def test_what_staff_filed_is_not_theirs_to_correct_once_they_may_not_answer(self, admin, student):
        form = admin.publish(settings={"allowEdit": True})
        answer = about(admin, form, student)
        ok(admin.change(form, settings={"allowEdit": True, "staffFill": False}))

        assert not ok(admin.get("answer/detail", answerId=answer))["editable"]
        assert reason(admin.post("answer/withdraw", answerId=answer)) == "subject_forbidden"

    def test_a_manager_with_nobody_to_answer_for_is_told_so(self, admin, person):
        form, manager = admin.publish(**CONSENT), person(Role.TEACHER)
        ok(admin.share(form, (manager, "manage")))

        assert filling(manager, form)["refusal"]["reason"] == "not_in_audience"
        assert ok(manager.get("todo"))["items"] == []

    @pytest.mark.parametrize(
        "seats",
        [
            {"settings": {"maxAnswers": 1}},
            {
                "groups": groups(
                    field("club", "radio", options=[{"value": "go", "label": "围棋", "quota": 1}])
                )
            },
        ],
    )
    def test_staff_take_no_seat_of_a_form_for_pupils(self, admin, teacher, student, seats):
        form = admin.publish(audience=["STUDENT"], **seats)

        assert refusal(teacher.submit(form, {})) == (403, 3, "not_in_audience")
        assert reason(admin.submit(form, {}, subjectId=teacher.id)) == "subject_forbidden"
        assert filling(teacher, form)["subjects"] == []
        about(teacher, form, student)


def test_a_pupil_names_only_those_whom_they_could_find(admin, person, student, mother):
    form = admin.publish(field("who", "person", maxItems=3))
    classmate, stranger = person(Role.STUDENT), person(Role.STUDENT)
    seat("一班", student, classmate)

    student.answer(form, who=[admin.id, mother.id, classmate.id])
    admin.answer(form, who=[stranger.id])
    # The same words for someone who does not exist, or they would tell which ids do.
    assert faults(student.submit(form, {"who": [stranger.id]})) == faults(
        student.submit(form, {"who": [10**9]})
    )


class TestSigned:
    @pytest.fixture
    def form(self, admin):
        return admin.publish(field("note"), field("signed", "signature"), settings={"allowEdit": True})

    def test_only_the_signer_changes_the_values(self, admin, student, form):
        values = {"note": "同意", "signed": [student.upload("签名.png", picture())]}
        answer = student.answer(form, **values)

        for changed in (values | {"note": "不同意"}, {"note": "同意"}):
            assert refusal(act(admin, "edit", answer, values=changed)) == (403, 3, "signed")
        assert ok(admin.get("admin/data/detail", answerId=answer))["actions"] == [
            "reveal",
            "status",
            "delete",
        ]
        ok(student.post("answer/edit", answerId=answer, values=values | {"note": "改"}))
        ok(act(admin, "status", answer, status="done"))

    def test_staff_add_no_signature_to_someone_elses_answer(self, admin, student, form):
        answer = student.answer(form, note="x")

        ok(act(admin, "edit", answer, values={"note": "y"}))
        forged = {"note": "y", "signed": [admin.upload("签名.png", picture())]}
        assert reason(act(admin, "edit", answer, values=forged)) == "signed"


class TestReaders:
    def test_the_sentence_names_each_way_to_the_answer(self, admin, person, student, app, other_app):
        form = admin.publish(audience=["STUDENT"], settings={"guardiansSee": True, "teachersSeeClass": True})
        reader, counter = person(Role.TEACHER, name="示例甲"), person(Role.TEACHER, name="示例乙")
        ok(admin.share(form, (reader, "read"), (counter, "count")))
        ok(admin.grant(form, app))
        ok(admin.grant(form, other_app, read=False, subscribe=True))

        assert filling(student, form)["readers"] == (
            "答卷可由以下人员查看：提交人；学生本人；该学生的家长；该学生班级中有答卷权限的教师；示例甲；"
            "学校管理员、校领导及学校授权查看全部答卷的人；平台管理员；应用“办事大厅”。示例乙只能看到统计结果。"
        )

    def test_it_names_nobody_else(self, admin, mother):
        assert filling(mother, admin.publish(**CONSENT))["readers"] == (
            "答卷可由以下人员查看：提交人；学校管理员、校领导及学校授权查看全部答卷的人；平台管理员。"
        )

    def test_an_author_is_told_before_publishing_what_fillers_will_be(self, person, mother):
        author = person(Role.TEACHER, modules=[Module.FORMS])
        body = {"code": "c", "name": "同意书", "groups": groups(field("note")), "manage": True} | CONSENT
        form = ok(author.post("admin/forms", **body))["formUuid"]

        told = ok(author.get(f"admin/forms/{form}/readers"))
        ok(author.post(f"admin/forms/{form}/publish"))

        assert told["defaults"] == {"subjectSees": False, "guardiansSee": False, "staffFill": False}
        assert told["readers"] == filling(mother, form)["readers"]
        assert author.person.name in told["readers"]
