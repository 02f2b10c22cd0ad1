from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from answers import tasks
from answers.actions import submit
from answers.actions.erasure import erase_before
from answers.models import AnswerEvent, Approver, Ledger
from answers.tasks import reroute_what_was_missed
from identity.actions.classes import Teacher, move_pupils, save_class
from identity.actions.people import remove_people
from identity.models import AuditEntry, ClassMember, GradeHead, Guardianship, Membership, Person, SchoolClass
from identity.models.roles import Module, Role
from privacy.actions.erasure import Erasure
from tests.callers import faults, ok, refusal
from tests.factories import field, groups

CLASS_TEACHER, ASSIGNEE = {"name": "班主任", "by": "classTeacher"}, {"name": "维修", "by": "assignee"}
STEPS = [CLASS_TEACHER, {"name": "年级组长", "by": "gradeHead", "if": "{days} > 3"}]
FIELDS = [field("days", "number"), field("why", sensitive=True), field("proof", "upload", sensitive=True)]
NOT_YOURS, OWN, STALE = (403, 3, "not_your_step"), (403, 3, "own_request"), (409, 5, "stale_revision")


@pytest.fixture
def us(school, admin, person, django_capture_on_commit_callbacks):
    teacher, head, colleague = (person(Role.TEACHER) for _ in range(3))
    pupil, mother = person(Role.STUDENT), person(Role.PARENT)
    room = SchoolClass.objects.create(school=school, name="一班", grade="一年级")
    for member in (teacher, colleague, pupil):
        ClassMember.objects.create(
            school_class=room,
            person=member.person,
            teaches=member is not pupil,
            is_class_teacher=member is teacher,
        )
    GradeHead.objects.create(school=school, grade="一年级", person=head.person)
    Guardianship.objects.create(school=school, guardian=mother.person, pupil=pupil.person)

    def publish(steps=STEPS, **settings):
        settings |= {"guardiansFill": True, "steps": steps}
        return admin.publish(*FIELDS, audience=["PARENT", "TEACHER"], settings=settings)

    def ask(form, by=mother, about=pupil, **values):
        return ok(by.submit(form, values, subjectId=about.id))["answerId"]

    def seen(answer):
        return ok(admin.get("admin/data/detail", answerId=answer))

    def decide(who, answer, decision="approve", **more):
        return who.post(
            "answer/decide",
            **{"answerId": answer, "revision": seen(answer)["revision"]} | more,
            decision=decision,
        )

    def reassign(who, answer, to):
        return who.post("answer/reassign", answerId=answer, revision=seen(answer)["revision"], userId=to.id)

    def stands(answer):
        item = seen(answer)
        return item["status"], item["review"]["state"], item["review"]["waitingFor"]

    def committing():
        return django_capture_on_commit_callbacks(execute=True)

    return SimpleNamespace(**locals())


def named(*people):
    return {"name": "派单", "by": {"people": [each.id for each in people]}}


class TestSettings:
    @pytest.mark.parametrize(
        ("settings", "path"),
        [
            ({"steps": [CLASS_TEACHER] * 11}, "steps"),
            ({"steps": [{"name": " ", "by": "gradeHead"}]}, "steps[0].name"),
            ({"steps": [{"name": "a", "by": "people"}]}, "steps[0].by"),
            ({"steps": [{"name": "a", "by": {"people": ["1"]}}]}, "steps[0].by.people[0]"),
            ({"steps": [ASSIGNEE]}, "steps[0].by"),
            ({"steps": [*STEPS, ASSIGNEE]}, "steps[2].by"),
            ({"steps": [CLASS_TEACHER | {"if": "{gone} > 1"}]}, "steps[0].if"),
            ({"steps": [CLASS_TEACHER | {"if": "{days} + 1"}]}, "steps[0].if"),
            ({"steps": [CLASS_TEACHER | {"if": "{secret} > 1"}]}, "steps[0].if"),
            ({"steps": [CLASS_TEACHER], "anonymous": True}, "steps"),
        ],
    )
    def test_a_bad_step_is_named(self, admin, settings, path):
        fields = groups(FIELDS[0], field("secret", "computed", formula="{days}", staffOnly=True))
        reply = admin.post(
            "admin/forms", code="a", name="a", audience=["STUDENT"], groups=fields, settings=settings
        )

        assert list(faults(reply)) == [f"settings.{path}"]

    @pytest.mark.parametrize("lookup", [False, True])
    def test_a_step_names_only_staff_of_the_school(self, us, other_admin, lookup):
        settings = {"steps": [named(us.head, us.mother, other_admin)], "lookup": lookup}
        reply = us.admin.change(us.publish(), settings=settings)

        assert list(faults(reply)) == [f"settings.steps[0].by.people[{at}]" for at in (1, 2)]

    def test_a_question_that_a_condition_reads_cannot_be_taken_out(self, us):
        assert list(faults(us.admin.change(us.publish(), groups=groups(FIELDS[1])))) == [
            "settings.steps[1].if"
        ]

    def test_a_copy_and_an_export_carry_no_people(self, us):
        form = us.publish([named(us.head)])
        copy = ok(us.admin.post(f"admin/forms/{form}/copy", code="copy", name="副本"))
        exported = ok(us.admin.get(f"admin/forms/{form}/definition"))

        assert copy["settings"]["steps"] == exported["form"]["settings"]["steps"] == [named()]

    @pytest.mark.parametrize("lookup", [False, True])
    def test_only_someone_who_reveals_all_changes_a_published_forms_steps(self, us, person, lookup):
        form, designer = us.publish(lookup=lookup), person(Role.TEACHER, modules=[Module.FORMS])
        settings = {"guardiansFill": True, "steps": STEPS, "lookup": lookup}

        for steps in ([named(designer)], []):
            assert refusal(designer.change(form, settings=settings | {"steps": steps}))[2] == "would_widen"
        ok(designer.change(form, settings=settings | {"paged": True}))

    def test_the_fill_page_names_the_approvers_and_serves_no_condition(self, us):
        reply = us.mother.get("resolve", formUuid=us.publish([*STEPS, named(us.colleague)]))

        assert all(
            who in ok(reply)["filling"]["readers"] for who in ("班主任", "年级组长", us.colleague.person.name)
        )
        assert b"> 3" not in reply.content


class TestRoute:
    @pytest.mark.parametrize(("values", "goes_on"), [({"days": 3}, False), ({"days": 4}, True), ({}, True)])
    def test_only_a_false_condition_skips_a_step(self, us, values, goes_on):
        answer = us.ask(us.publish(), **values)
        assert us.stands(answer) == ("pending", "waiting", [us.teacher.id])

        ok(us.decide(us.teacher, answer))

        assert us.stands(answer) == (
            ("processing", "waiting", [us.head.id]) if goes_on else ("done", "approved", [])
        )

    def test_a_condition_may_read_the_class_and_with_no_step_left_it_is_approved(self, us):
        answer = us.ask(us.publish([CLASS_TEACHER | {"if": '{$class} <> "一班"'}]), days=1)
        ok(us.admin.post("admin/data/edit", answerId=answer, values={"days": 2}))

        assert us.stands(answer) == ("done", "approved", [])

    def test_a_condition_on_an_unpublished_question_skips_nothing(self, us):
        form, steps = us.publish(), [CLASS_TEACHER | {"if": "FILLED({new})"}]
        draft = {"groups": groups(*FIELDS, field("new")), "settings": {"guardiansFill": True, "steps": steps}}
        ok(us.admin.change(form, **draft))

        assert us.stands(us.ask(form))[1] == "waiting"

    def test_a_condition_that_is_saved_during_a_submit_skips_nothing_unread(self, us, monkeypatch):
        form, check = us.publish(), submit.checked_content
        steps = [CLASS_TEACHER | {"if": '{$class} = "一班"'}]

        def meanwhile(*args, **options):
            ok(us.admin.change(form, settings={"guardiansFill": True, "steps": steps}))
            return check(*args, **options)

        monkeypatch.setattr(submit, "checked_content", meanwhile)

        assert us.stands(us.ask(form)) == ("pending", "waiting", [us.teacher.id])

    def test_an_answer_keeps_the_steps_that_it_was_sent_with(self, us):
        form = us.publish()
        answer = us.ask(form, days=1)
        ok(us.admin.change(form, settings={"guardiansFill": True}))
        ok(us.admin.post("admin/data/edit", answerId=answer, values={"days": 5}))

        assert ok(us.decide(us.teacher, answer))["review"]["waitingFor"] == [us.head.id]
        assert us.seen(us.ask(form))["review"] is None

    def test_a_returned_request_keeps_its_seat_and_is_corrected_after_closing(self, us):
        form = us.publish(maxAnswers=1)
        answer = us.ask(form, days=5)
        ok(us.decide(us.teacher, answer))
        assert list(faults(us.decide(us.head, answer, "return", comment=" "))) == ["comment"]
        assert ok(us.decide(us.head, answer, "return", comment="太长"))["remark"] == "太长"
        assert us.stands(answer) == ("pending", "returned", [])
        assert refusal(us.teacher.submit(form, {}))[1] == 5
        ok(us.admin.post(f"admin/forms/{form}/disable"))

        ok(us.mother.post("answer/edit", answerId=answer, values={"days": 5}))
        assert us.stands(answer)[1] == "returned"
        ok(us.mother.post("answer/edit", answerId=answer, values={"days": 4}))

        assert us.stands(answer) == ("pending", "waiting", [us.teacher.id])
        assert [each["current"] for each in us.seen(answer)["review"]["decisions"]] == [False, False]
        assert refusal(us.mother.post("answer/withdraw", answerId=answer))[2] == "edit_not_allowed"

    def test_a_rejection_frees_the_place_and_an_edit_cannot_take_it_twice(self, us):
        form = us.publish(oncePer="subject")
        first = us.ask(form, days=1)
        ok(us.decide(us.teacher, first, "reject"))
        us.ask(form, days=2)

        assert (
            refusal(us.admin.post("admin/data/edit", answerId=first, values={"days": 3}))[2]
            == "already_answered"
        )
        assert (us.stands(first), us.seen(first)["values"]) == (("rejected", "rejected", []), {"days": 1})

    def test_each_decision_is_one_event_and_an_edit_takes_an_approval_back(self, us, app):
        form = us.publish([CLASS_TEACHER] * 3)
        ok(us.admin.call("PUT", f"admin/form-access/owner?formUuid={form}", {"ownerAppKey": app.key}))
        answer = us.ask(form, days=1)
        for _step in range(3):
            ok(us.decide(us.teacher, answer))
        ok(us.admin.post("admin/data/edit", answerId=answer, values={"days": 9}))

        events = ok(app.get("changes", form_uuid=form, schId=us.school.id))["items"]
        turns = [each["review"] and (each["review"]["step"], each["review"]["state"]) for each in events]
        assert turns == [None, (0, "waiting"), (1, "waiting"), (2, "approved"), None, None]
        assert [each["type"] for each in events[3:]] == [
            "answer.status_changed",
            "answer.edited",
            "answer.status_changed",
        ]
        assert us.stands(answer) == ("pending", "waiting", [us.teacher.id])

    def test_no_status_is_set_by_hand(self, us):
        answer = us.ask(us.publish())

        assert refusal(us.admin.post("admin/data/status", answerId=answer, status="done")) == (
            409,
            5,
            "has_steps",
        )
        assert (
            ok(us.admin.post("admin/data/batch", answerIds=[answer], action="status", status="done"))[0][
                "reason"
            ]
            == "has_steps"
        )

    def test_several_are_approved_together_each_on_its_own(self, us):
        form = us.publish()
        revisions = {us.ask(form, days=1): 1, us.ask(form, days=1): 2, us.ask(form, us.head, us.head): 1}

        outcomes = ok(us.teacher.post("answer/approve", revisions=revisions))

        assert [each["reason"] for each in outcomes] == [None, "stale_revision", "not_your_step"]


class TestWhoDecides:
    def test_the_loser_of_a_race_is_told_and_a_stranger_is_not(self, us):
        answer = us.ask(us.publish([named(us.teacher, us.colleague), STEPS[1]]), days=5)
        assert refusal(us.decide(us.head, answer)) == refusal(us.decide(us.admin, answer)) == NOT_YOURS
        ok(us.decide(us.teacher, answer))

        assert refusal(us.decide(us.colleague, answer, revision=1)) == STALE
        assert refusal(us.decide(us.colleague, answer)) == refusal(us.decide(us.teacher, answer)) == NOT_YOURS
        assert refusal(us.decide(us.mother, answer, revision=1)) == OWN

    def test_a_step_with_nobody_left_goes_to_the_next_in_turn(self, us, person, super_admin):
        form, manager = us.publish(), person(Role.TEACHER)
        ok(us.admin.share(form, (manager, "manage")))

        for next_in_turn in (us.teacher, us.head, manager, us.admin, super_admin):
            assert us.stands(us.ask(form))[2] == [next_in_turn.id]
            Guardianship.objects.create(school=us.school, guardian=next_in_turn.person, pupil=us.pupil.person)

    def test_a_classs_teachers_stand_in_where_none_is_marked(self, us):
        ClassMember.objects.update(is_class_teacher=False)

        assert us.stands(us.ask(us.publish()))[2] == [us.teacher.id, us.colleague.id]

    def test_a_teacher_decides_what_she_filed_for_a_pupil_but_not_her_own(self, us):
        form = us.publish([named(us.teacher)], staffFill=True)
        ok(us.admin.share(form, (us.teacher, "handle")))
        own = us.ask(form, us.teacher, us.teacher)

        ok(us.decide(us.teacher, us.ask(form, us.teacher)))
        assert refusal(us.decide(us.teacher, own)) == refusal(us.reassign(us.teacher, own, us.head)) == OWN
        assert list(faults(us.reassign(us.admin, own, us.teacher))) == ["userId"]

    def test_a_disabled_pupils_guardian_does_not_take_charge(self, us):
        form, guardian = us.publish([CLASS_TEACHER]), us.colleague
        ok(us.admin.share(form, (guardian, "handle")))
        Guardianship.objects.create(school=us.school, guardian=guardian.person, pupil=us.pupil.person)
        waiting, approved = us.ask(form), us.ask(form)
        ok(us.decide(us.teacher, approved))
        Person.objects.filter(id=us.pupil.id).update(is_active=False)

        assert refusal(us.decide(guardian, approved, "reject", comment="不行")) == OWN
        assert refusal(us.reassign(guardian, waiting, us.head)) == OWN
        assert refusal(guardian.post("admin/data/delete", answerId=approved))[2] == "decided"

    def test_an_assignee_is_staff_and_may_be_the_subject(self, us):
        answer = us.ask(us.publish([named(us.head), ASSIGNEE]), us.teacher, us.teacher)
        for wrong in ({}, {"assigneeId": us.pupil.id}, {"decision": "reject", "assigneeId": us.teacher.id}):
            assert list(faults(us.decide(us.head, answer, **wrong))) == ["assigneeId"]

        ok(us.decide(us.head, answer, assigneeId=us.teacher.id))

        assert ok(us.decide(us.teacher, answer))["status"] == "done"

    def test_reassigning_moves_one_step_and_its_sight(self, us):
        answer = us.ask(us.publish(), days=5)
        assert refusal(us.reassign(us.teacher, answer, us.colleague))[1] == 3
        assert list(faults(us.reassign(us.admin, answer, us.mother))) == ["userId"]

        assert ok(us.reassign(us.admin, answer, us.colleague))["review"]["waitingFor"] == [us.colleague.id]

        assert refusal(us.teacher.get("answer/detail", answerId=answer))[1] == 3
        assert ok(us.decide(us.colleague, answer))["review"]["waitingFor"] == [us.head.id]
        ok(us.decide(us.head, answer))
        assert refusal(us.reassign(us.admin, answer, us.colleague))[2] == "not_waiting"

    @pytest.mark.parametrize("who", ["head", "admin"])
    def test_the_last_approver_or_a_handler_rejects_an_approved_request(self, us, who):
        answer, who = us.ask(us.publish(), days=5), getattr(us, who)
        ok(us.decide(us.teacher, answer))
        ok(us.decide(us.head, answer))

        assert refusal(us.decide(us.teacher, answer, "reject", comment="不行")) == NOT_YOURS
        assert list(faults(us.decide(who, answer, "reject"))) == ["comment"]
        assert ok(us.decide(who, answer, "reject", comment="不行"))["status"] == "rejected"
        assert refusal(us.decide(who, answer)) == NOT_YOURS


class TestSight:
    def test_an_approver_reads_that_answer_and_its_files_and_is_logged(self, us):
        form, proof = us.publish(), us.mother.upload("证明.txt", b"proof")
        answer, other = us.ask(form, days=5, why="复诊", proof=[proof]), us.ask(form, us.head, us.head)
        for stranger in (us.head, us.colleague):
            assert refusal(stranger.get("answer/detail", answerId=answer))[1] == 3
            assert stranger.get(f"file/{proof['id']}").status_code == 404
        assert refusal(us.teacher.get("answer/detail", answerId=other))[1] == 3

        assert sorted(ok(us.decide(us.teacher, answer))["masked"]) == ["proof", "why"]
        detail = ok(us.teacher.get("answer/detail", answerId=answer))

        assert (detail["values"]["why"], detail["own"], detail["mayDecide"]) == ("复诊", False, [])
        assert us.teacher.get(f"file/{proof['id']}").getvalue() == b"proof"
        assert AuditEntry.objects.filter(action="sensitive.revealed", operator=us.teacher.id).count() == 2
        assert refusal(us.teacher.post("admin/data/list", formUuid=form))[1] == 3

    @pytest.mark.parametrize(("access", "is_shown"), [("read", False), ("handle", True)])
    def test_comments_are_masked_for_whoever_may_not_reveal(self, us, access, is_shown):
        form, reader = us.publish(), us.colleague
        answer = us.ask(form, days=1, why="水痘")
        ok(us.admin.share(form, (reader, access)))
        ok(us.decide(us.teacher, answer, comment="水痘要隔离"))

        replies = [
            reader.post("admin/data/list", formUuid=form),
            reader.get("admin/data/detail", answerId=answer),
            reader.get("admin/data/log", answerId=answer),
            *(
                reader.post("admin/data/export", formUuid=form, format="csv", columns=[column])
                for column in ("$remark", "$decisions")
            ),
        ]

        shown = [(reply.status_code, "水痘".encode() in reply.getvalue()) for reply in replies]
        assert shown == [(200, is_shown)] * 5

    def test_an_assignee_reads_it_masked(self, us):
        proof = us.mother.upload("证明.txt", b"proof")
        answer = us.ask(us.publish([CLASS_TEACHER, ASSIGNEE]), days=1, why="复诊", proof=[proof])
        ok(us.decide(us.teacher, answer, assigneeId=us.colleague.id))

        for _before_and_after in range(2):
            detail = ok(us.colleague.get("answer/detail", answerId=answer))
            assert (sorted(detail["masked"]), "复诊" in str(detail)) == (["proof", "why"], False)
            assert us.colleague.get(f"file/{proof['id']}").status_code == 404
            us.decide(us.colleague, answer)

    def test_an_approver_who_turns_out_to_be_a_guardian_loses_what_is_for_staff_only(self, us):
        secret = field("secret", "computed", formula="{days}", staffOnly=True)
        settings = {"guardiansFill": True, "steps": [CLASS_TEACHER]}
        answer = us.ask(us.admin.publish(FIELDS[0], secret, audience=["PARENT"], settings=settings), days=1)
        ok(us.decide(us.teacher, answer))
        assert ok(us.teacher.get("answer/detail", answerId=answer))["values"] == {"days": 1, "secret": 1}

        Guardianship.objects.create(school=us.school, guardian=us.teacher.person, pupil=us.pupil.person)

        assert ok(us.teacher.get("answer/detail", answerId=answer))["values"] == {"days": 1}

    def test_a_masked_number_is_not_among_the_facts(self, us, person):
        Membership.objects.filter(person=us.teacher.id).update(number="T777")
        number, reader = field("no", prefill="{$number}", readOnly=True, sensitive=True), person(Role.TEACHER)
        form = us.admin.publish(number, audience=["TEACHER"], settings={"steps": [named(us.head), ASSIGNEE]})
        ok(us.admin.share(form, (reader, "read")))
        answer = us.ask(form, us.teacher, us.teacher)
        ok(us.decide(us.head, answer, assigneeId=us.colleague.id))

        assert "T777" not in str(ok(us.colleague.get("answer/detail", answerId=answer)))
        assert "T777" not in str(ok(reader.get("admin/data/detail", answerId=answer)))
        assert us.seen(answer)["facts"] == {"number": "T777"}  # an edit needs it


class TestFollowingChanges:
    def test_a_request_follows_its_class_teacher_its_pupil_and_its_forms_managers(self, us):
        form, viewer = us.publish(), us.admin.viewer
        answer = us.ask(form)
        changes = [
            (
                lambda: save_class(viewer, us.room.id, "一班", [Teacher(us.colleague.id, "", True)]),
                us.colleague,
            ),
            (lambda: remove_people(viewer, [us.colleague.id]), us.head),
            (lambda: move_pupils(viewer, [us.pupil.id], None), us.admin),
            (lambda: ok(us.admin.share(form, (us.teacher, "manage"))), us.teacher),
        ]

        for change, waited_for in changes:
            with us.committing():
                change()
            assert us.stands(answer)[2] == [waited_for.id]

    def test_access_follows_at_once_and_the_sweep_catches_up(self, us):
        answer = us.ask(us.publish())
        ClassMember.objects.filter(person=us.teacher.id).delete()

        assert refusal(us.teacher.get("answer/detail", answerId=answer))[1] == 3
        assert refusal(us.decide(us.teacher, answer)) == NOT_YOURS
        reroute_what_was_missed.call_local()
        assert us.stands(answer)[2] == [us.colleague.id]

    def test_a_long_queue_follows_in_the_worker(self, us, monkeypatch):
        form, queued, task = us.publish(), [], tasks.reroute_ledger
        answers = [us.ask(form), us.ask(form)]
        monkeypatch.setattr(tasks, "REROUTE_AT_ONCE", 1)
        monkeypatch.setattr(tasks, "reroute_ledger", queued.append)

        with us.committing():
            remove_people(us.admin.viewer, [us.teacher.id])

        assert set(Approver.objects.values_list("person", flat=True)) == {us.teacher.id}
        task.call_local(queued.pop())
        assert [us.stands(answer)[2] for answer in answers] == [[us.colleague.id]] * 2

    def test_a_deleted_request_or_form_waits_for_nobody_until_it_is_restored(self, us):
        form = us.publish()
        answer = us.ask(form)
        calls = [
            lambda: us.admin.post("admin/data/delete", answerId=answer),
            lambda: us.admin.post("admin/data/restore", answerId=answer),
            lambda: us.admin.call("DELETE", f"admin/forms/{form}"),
            lambda: us.admin.post(f"admin/forms/{form}/restore"),
        ]

        for call, waiting in zip(calls, [0, 1, 0, 1], strict=True):
            with us.committing():
                ok(call())
            assert Approver.objects.count() == waiting

    def test_an_erased_approver_leaves_the_decisions_and_the_steps(self, us):
        form = us.publish([named(us.head, us.teacher), ASSIGNEE])
        answer = us.ask(form)
        ok(us.decide(us.head, answer, assigneeId=us.colleague.id))

        with us.committing():
            Erasure.for_viewer(us.admin.viewer, [us.head.id, us.colleague.id]).run()

        [decision] = us.seen(answer)["review"]["decisions"]
        assert (decision["userId"], decision["assigneeId"], us.stands(answer)[2]) == (
            None,
            None,
            [us.admin.id],
        )
        assert ok(us.admin.get(f"admin/forms/{form}"))["settings"]["steps"] == [named(us.teacher), ASSIGNEE]
        assert Person.objects.get(id=us.head.id).name == ""

    def test_an_approver_and_an_assignee_can_be_erased_after_they_have_left(self, us):
        answer, gone = us.ask(us.publish([named(us.head), ASSIGNEE])), [us.head.id, us.colleague.id]
        ok(us.decide(us.head, answer, assigneeId=us.colleague.id))
        remove_people(us.admin.viewer, gone)

        Erasure.for_viewer(us.admin.viewer, gone).run()

        [decision] = us.seen(answer)["review"]["decisions"]
        assert (decision["userName"], decision["assigneeName"]) == (None, None)
        assert set(Person.objects.filter(id__in=gone).values_list("name", flat=True)) == {""}

    def test_retention_erases_a_request_with_its_decisions(self, us):
        answer = us.ask(us.publish(), days=5)
        ok(us.decide(us.teacher, answer, comment="同意"))

        list(erase_before(Ledger.objects.get(), timezone.localdate() + timedelta(1)))

        assert not Approver.objects.exists()
        assert set(AnswerEvent.objects.values_list("decision", "remark", "answer__review")) == {
            ("", "", None)
        }
