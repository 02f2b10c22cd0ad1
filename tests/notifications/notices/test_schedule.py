import pytest

from identity.models.roles import Role
from notifications.models import Delivery
from notifications.tasks import remind_at_set_times
from tests.callers import at_once, ok
from tests.notifications.families import ask_pupils, from_now, remind, reminded_of


def mails_after_a_look():
    before = Delivery.objects.count()
    remind_at_set_times.call_local()
    return Delivery.objects.count() - before


def test_each_set_time_has_one_round_of_those_still_missing(admin, family, later):
    form = ask_pupils(admin, closesAt=from_now(hours=30), remindBefore=[24 * 60, 60])
    assert mails_after_a_look() == 0

    later(hours=7)
    assert (mails_after_a_look(), mails_after_a_look()) == (2, 0)
    family.elder.answer(form, note="x")
    later(hours=22, minutes=30)
    assert (mails_after_a_look(), mails_after_a_look()) == (1, 0)
    later(hours=1)
    assert mails_after_a_look() == 0


def test_after_an_outage_only_the_latest_time_is_made_up(admin, family, later):
    ask_pupils(admin, closesAt=from_now(hours=5), remindBefore=[240, 180, 120])
    later(hours=4)

    assert (mails_after_a_look(), mails_after_a_look()) == (2, 0)


def test_a_click_since_the_set_time_counts_as_its_round(admin, family):
    ok(remind(admin, ask_pupils(admin, closesAt=from_now(hours=1), remindBefore=[120])))

    assert mails_after_a_look() == 0


def test_a_daily_form_is_reminded_each_day(admin, family, later):
    ask_pupils(admin, oncePer="day", remindBefore=[24 * 60])
    assert (mails_after_a_look(), mails_after_a_look()) == (2, 0)

    later(days=1)

    assert (mails_after_a_look(), mails_after_a_look()) == (2, 0)


def test_a_time_before_the_opening_waits_for_it(admin, family, later):
    ask_pupils(admin, opensAt=from_now(hours=1), closesAt=from_now(hours=3), remindBefore=[600])
    assert mails_after_a_look() == 0

    later(hours=2)

    assert mails_after_a_look() == 2


def test_a_platform_form_reaches_every_school_and_a_schools_form_only_its_own(
    super_admin, admin, person, student, other_school
):
    elsewhere = person(Role.STUDENT, school=other_school)
    for school in (0, None):
        ask_pupils(super_admin, school=school, closesAt=from_now(hours=1), remindBefore=[120])

    remind_at_set_times.call_local()

    assert (len(reminded_of(student)), len(reminded_of(elsewhere))) == (2, 1)


@pytest.mark.django_db(transaction=True)
def test_workers_that_look_at_once_hold_one_round(admin, family, caplog):
    ask_pupils(admin, closesAt=from_now(hours=1), remindBefore=[120])

    at_once(*[remind_at_set_times.call_local] * 6)

    assert (Delivery.objects.count(), caplog.records) == (2, [])
