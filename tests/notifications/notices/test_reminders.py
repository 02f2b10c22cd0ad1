import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.selectors.missing_people import Collection
from forms_app.models import Form
from identity.models import AuditEntry, ClassMember, Guardianship, MembershipRole, Person, SchoolClass
from identity.models.roles import Module, Role
from notifications.models import Delivery, Notice
from notifications.tasks import prune
from tests.callers import at_once, faults, ok, refusal
from tests.notifications.dispatching import send_due
from tests.notifications.families import ask_pupils, from_now, guard, inbox, remind, reminded_of, seat


def test_the_missing_and_their_guardians_see_it_until_it_is_answered(admin, student, person, family):
    form = ask_pupils(admin)
    student.answer(form, note="x")
    assert reminded_of(family.mother) == []

    done = ok(remind(admin, form))

    assert done == {"missing": 2, "reminded": 2, "alreadyReminded": 0, "emails": 2, "robot": False}
    assert (reminded_of(family.mother), reminded_of(family.elder)) == (["大宝", "二宝"], ["大宝"])
    assert reminded_of(student) == reminded_of(person(Role.PARENT)) == []
    assert AuditEntry.objects.get(action="reminders.sent").detail == {"reminded": 2, "emails": 2}
    family.elder.answer(form, note="x")
    assert (reminded_of(family.mother), reminded_of(family.elder)) == (["二宝"], [])


def test_a_former_guardian_sees_nothing(admin, family):
    ok(remind(admin, ask_pupils(admin)))

    Guardianship.objects.all().delete()

    assert reminded_of(family.mother) == []


def test_nobody_is_reminded_twice_in_a_day(admin, person, family, later):
    form = ask_pupils(admin)
    ok(remind(admin, form))
    person(Role.STUDENT)

    again = ok(remind(admin, form))
    later(days=1)

    assert (again["reminded"], again["alreadyReminded"], again["emails"]) == (1, 2, 0)
    assert ok(remind(admin, form))["reminded"] == 3
    assert reminded_of(family.elder) == ["大宝"]


@pytest.mark.django_db(transaction=True)
def test_clicks_at_once_remind_once(admin, person, family):
    form = ask_pupils(admin)
    admins = [person(Role.SCHOOL_ADMIN, modules=[Module.DATA]) for _ in range(6)]

    rounds = at_once(*[lambda each=each: ok(remind(each, form)) for each in admins])

    assert sorted(done["reminded"] for done in rounds) == [0, 0, 0, 0, 0, 2]
    assert Delivery.objects.count() == 2


def test_a_class_teacher_reminds_only_their_own_class(admin, teacher, family):
    seat("一班", family.elder, teacher=teacher)
    seat("二班", family.younger)

    assert ok(remind(teacher, ask_pupils(admin)))["missing"] == 0
    assert ok(remind(teacher, ask_pupils(admin, teachersSeeClass=True)))["missing"] == 1
    assert reminded_of(family.mother) == ["大宝"]


def test_a_platform_form_is_reminded_school_by_school(super_admin, admin, person, other_school, family):
    form, elsewhere = ask_pupils(super_admin, school=0), person(Role.STUDENT, school=other_school)

    assert ok(remind(admin, form))["reminded"] == 2
    assert reminded_of(elsewhere) == []


def test_it_takes_the_right_to_answers_in_the_forms_school(admin, other_admin, person):
    form = ask_pupils(admin)

    assert refusal(remind(person(Role.LEADER, modules=[Module.STATS, Module.FORMS]), form))[0] == 403
    assert refusal(remind(other_admin, form))[0] == 404


def test_a_form_that_takes_no_answer_reminds_nobody(admin, student, family, later, mailoutbox):
    closing, disabled = ask_pupils(admin, closesAt=from_now(hours=1)), ask_pupils(admin)
    filling, deleted = ask_pupils(admin, maxAnswers=1), ask_pupils(admin)
    for form in (closing, disabled, filling, deleted):
        ok(remind(admin, form))
    later(hours=2)
    ok(admin.post(f"admin/forms/{disabled}/disable"))
    ok(admin.call("DELETE", f"admin/forms/{deleted}"))
    student.answer(filling, note="x")
    send_due()

    reasons = [refusal(remind(admin, form))[2] for form in (closing, disabled, filling, deleted)]

    assert reasons == ["closed", "disabled", "full", "form_not_found"]
    assert refusal(remind(admin, ask_pupils(admin, opensAt=from_now(days=1))))[2] == "not_open"
    assert reminded_of(family.mother) == mailoutbox == []


def test_a_reminder_ends_with_its_period(admin, family, later, mailoutbox):
    ok(remind(admin, ask_pupils(admin, oncePer="day")))

    later(days=1)
    send_due()

    assert reminded_of(family.mother) == mailoutbox == []


def test_more_people_take_no_more_queries(admin, person, family):
    def queries():
        form = ask_pupils(admin)
        with CaptureQueriesContext(connection) as made:
            ok(remind(admin, form))
            return len(made)

    for_two = queries()
    for number in range(10):
        guard(person(Role.PARENT, email=f"p{number}@example.com"), person(Role.STUDENT))

    assert queries() == for_two


def test_an_anonymous_form_keeps_no_trace_of_when_someone_was_still_missing(admin, family):
    unlimited = {"oncePer": None, "closesAt": from_now(days=1)}
    anonymous, named = (ask_pupils(admin, anonymous=each, **unlimited) for each in (True, False))
    for form in (anonymous, named):
        ok(remind(admin, form))
        family.elder.answer(form, note="x")
    for _ in range(4):
        admin.answer(anonymous)  # the fifth releases them
    send_due()

    prune.call_local()

    kept = Notice.objects.filter(form__uuid=anonymous)
    assert [reminder.subject_id for reminder in kept] == [family.younger.id]
    assert {delivery.form_id.hex for delivery in Delivery.objects.all()} == {named}
    assert Notice.objects.filter(form__uuid=named).count() == 4  # each child, and the mother for each


def test_reminding_on_an_anonymous_form_tells_nobody_else_who_is_missing(admin, family, settings, mailoutbox):
    settings.EMAIL_URL = "memorymail://"
    for pupil in (family.elder, family.younger):
        Person.objects.filter(id=pupil.id).update(email=f"pupil{pupil.id}@example.com")
    form = ask_pupils(admin, anonymous=True)
    family.elder.answer(form)

    first = ok(remind(admin, form))
    listed = ok(admin.get("admin/form-access/deliveries"))["items"]
    send_due()
    prune.call_local()

    assert (first["missing"], first["reminded"], ok(remind(admin, form))["reminded"]) == (2, 2, 0)
    assert [mail.to for mail in mailoutbox] == [[f"pupil{family.younger.id}@example.com"]]
    assert listed == reminded_of(family.mother) == reminded_of(family.elder) == []
    assert reminded_of(family.younger) == [family.younger.person.name]
    # The same rows for the one whose answer is held as for the other, and none for their mother.
    rows = Notice.objects.order_by("person").values_list("person", "read")
    assert list(rows) == [(family.elder.id, False), (family.younger.id, False)]
    assert (inbox(family.elder), inbox(family.younger)) == ([], ["due"])


@pytest.mark.parametrize("change", ["moved", "disabled", "no longer a pupil"])
@pytest.mark.parametrize("by_roster", [False, True])
def test_a_family_is_reminded_of_just_those_whom_staff_see_as_missing(admin, family, change, by_roster):
    ClassMember.objects.all().delete()
    seat("九班", family.elder, family.younger)
    roster = {"roster": {"classes": [SchoolClass.objects.get(name="九班").id.hex]}} if by_roster else {}
    form = ask_pupils(admin, **roster)
    ok(remind(admin, form))

    if change == "moved":
        ClassMember.objects.filter(person=family.elder.id).delete()
    elif change == "disabled":
        Person.objects.filter(id=family.elder.id).update(is_active=False)
    else:
        MembershipRole.objects.filter(membership__person=family.elder.id).update(role=Role.TEACHER)

    missing = Collection.for_reminders(Form.objects.get(), admin.school_id).missing()
    assert sorted(reminded_of(family.mother)) == sorted(missing.values_list("person__name", flat=True))


def test_a_reminder_for_one_class_reaches_no_other_and_is_refused_if_anonymous(admin, family):
    first = seat("一班", family.elder).id.hex
    seat("二班", family.younger)
    form = ask_pupils(admin)

    assert ok(remind(admin, form, classId=first))["missing"] == 1
    assert reminded_of(family.mother) == ["大宝"]
    assert ok(remind(admin, form, classId="0" * 32))["missing"] == 0
    assert refusal(remind(admin, ask_pupils(admin, anonymous=True), classId=first)) == (409, 5, "anonymous")


def test_a_page_that_shows_another_period_reminds_nobody(admin, family, later):
    form = ask_pupils(admin, oncePer="day")
    shown = ok(admin.get("admin/data/progress", formUuid=form))["period"]
    later(days=1)

    for period in (shown, "2999-01-01"):
        assert not ok(admin.get("admin/data/progress", formUuid=form, period=period))["canRemind"]
        assert refusal(remind(admin, form, period=period)) == (409, 5, "other_period")
    assert reminded_of(family.mother) == []
    now = ok(admin.get("admin/data/progress", formUuid=form))
    assert (now["canRemind"], ok(remind(admin, form, period=now["period"]))["reminded"]) == (True, 2)


def test_nobody_is_missing_on_a_form_that_does_not_ask_everyone(admin, family):
    roster, closes = {"people": [family.elder.id]}, from_now(days=90)
    presets = {each["code"]: each["settings"] for each in ok(admin.get("admin/forms/templates"))["items"]}

    def offered_and_refused(**settings):
        form = admin.publish(audience=["STUDENT"], settings=settings)
        progress = ok(admin.get("admin/data/progress", formUuid=form))
        return progress["canRemind"], remind(admin, form).json().get("reason")

    for asking in ({"oncePer": "subject"}, {"closesAt": closes}, {"roster": roster}):
        assert offered_and_refused(**asking) == (True, None)
    for request in (presets["leave-request"], presets["repair-request"]):
        del request["steps"]  # a condition names a question that this form lacks
        assert offered_and_refused(**request, roster=roster, closesAt=closes) == (False, "nobody_missing")
    assert offered_and_refused(allowEdit=True) == (False, "nobody_missing")


def test_making_a_form_on_demand_takes_back_its_reminders_and_refuses_set_times(admin, family, mailoutbox):
    form, settings = ask_pupils(admin), {"onDemand": True, "closesAt": from_now(days=1)}
    ok(remind(admin, form))

    assert list(faults(admin.change(form, settings=settings | {"remindBefore": [60]}))) == [
        "settings.remindBefore"
    ]
    ok(admin.change(form, settings=settings))
    send_due()

    assert (reminded_of(family.mother), mailoutbox) == ([], [])
    assert set(Delivery.objects.values_list("state", flat=True)) == {"withheld"}
