import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.models import Guardianship
from identity.models.roles import Role
from notifications.models import Notice
from notifications.tasks import announce_opened_forms
from tests.callers import at_once, ok
from tests.notifications.dispatching import send_due
from tests.notifications.families import ask_pupils, counts, from_now, guard, inbox, seat
from tests.notifications.notices.requests import mailed

TITLE = "新发布：春游同意书"


def announce(staff, form, where=""):
    return ok(staff.post(f"admin/forms/{form}/publish{where}", notify=True))


def told():
    return sorted(Notice.objects.values_list("person", flat=True))


@pytest.mark.parametrize(
    ("audience", "more", "expected"),
    [
        (["STUDENT"], {}, ["elder", "younger"]),
        (["STUDENT"], {"guardiansFill": True}, ["elder", "younger", "mother"]),
        (["PARENT"], {"guardiansFill": True}, ["mother"]),
        (["PARENT"], {}, ["mother"]),
        (["STUDENT"], {"anonymous": True}, ["elder", "younger"]),
        (["PARENT"], {"lookup": True, "subjectSees": False}, ["mother"]),
        (["STUDENT"], {"lookup": True, "guardiansSee": False}, ["elder", "younger"]),
    ],
)
def test_those_who_answer_or_look_up_are_told_once_each(admin, teacher, family, audience, more, expected):
    form = admin.publish(audience=audience, settings=more)
    assert told() == []

    announce(admin, form)

    assert told() == [getattr(family, name).id for name in expected]
    assert [name for name, who in vars(family).items() if inbox(who) == ["published"]] == expected


def test_the_mail_links_to_the_form_and_publishing_again_tells_only_newcomers(
    settings, admin, family, mailoutbox
):
    settings.BASE_URL = "https://forms.example"
    classes = [seat("一班", family.younger).id.hex, seat("二班", family.elder).id.hex]
    form = ask_pupils(admin, guardiansFill=True, roster={"classes": classes[:1]})
    announce(admin, form)
    announce(admin, form)
    send_due()
    assert mailoutbox[0].body.endswith(f"https://forms.example/f/u/{form}")
    assert mailed(mailoutbox) == [("mother", TITLE)]

    ok(admin.change(form, settings={"guardiansFill": True, "roster": {"classes": classes}}))
    announce(admin, form)

    assert (mailed(mailoutbox), counts(family.mother)) == ([("elder", TITLE)], (0, 1))


@pytest.mark.django_db(transaction=True)
def test_taps_at_once_tell_once(admin, family, mailoutbox):
    form = ask_pupils(admin)

    at_once(*[lambda: announce(admin, form)] * 3)

    assert mailed(mailoutbox) == [("elder", TITLE)]


def test_a_form_that_opens_later_is_announced_then_and_a_closed_one_never(admin, family, later, mailoutbox):
    announce(admin, ask_pupils(admin, opensAt=from_now(hours=1)))
    announce(admin, ask_pupils(admin, opensAt=from_now(minutes=1), closesAt=from_now(minutes=2)))
    announce_opened_forms.call_local()
    assert told() == []

    later(hours=2)
    announce_opened_forms.call_local()

    assert (mailed(mailoutbox), inbox(family.younger)) == ([("elder", TITLE)], ["published"])


def test_a_platform_form_is_announced_in_each_school_that_does_not_shadow_it(
    super_admin, admin, student, person, other_school
):
    elsewhere = person(Role.STUDENT, school=other_school)
    admin.publish(code="shadowed")
    for code in ("shadowed", "everywhere"):
        announce(super_admin, super_admin.publish(school=0, code=code, name=code), "?schId=0")

    announce_opened_forms.call_local()

    assert inbox(student, "formName") == ["everywhere"]
    assert sorted(inbox(elsewhere, "formName")) == ["everywhere", "shadowed"]


def test_it_ends_for_a_former_guardian_and_with_a_disabled_form(admin, family, mailoutbox):
    form = ask_pupils(admin, guardiansFill=True)
    announce(admin, form)

    Guardianship.objects.all().delete()
    assert (inbox(family.mother), counts(family.mother)) == ([], (0, 0))
    assert mailed(mailoutbox) == [("elder", TITLE)]
    ok(admin.post(f"admin/forms/{form}/disable"))
    assert inbox(family.elder) == []


def test_answering_an_anonymous_form_changes_no_notice(admin, family):
    form = ask_pupils(admin, anonymous=True)
    announce(admin, form)
    before = list(Notice.objects.order_by("id").values())

    family.elder.answer(form, note="x")

    assert list(Notice.objects.order_by("id").values()) == before != []


def test_more_people_take_no_more_queries(admin, person, family):
    def queries():
        form = ask_pupils(admin, guardiansFill=True)
        with CaptureQueriesContext(connection) as made:
            announce(admin, form)
            return len(made)

    for_three = queries()
    for number in range(5):
        guard(person(Role.PARENT, email=f"p{number}@example.com"), person(Role.STUDENT))

    assert queries() == for_three
