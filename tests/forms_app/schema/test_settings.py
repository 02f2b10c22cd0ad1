"""Saving a form's settings. What they do to filling is tested with the answers."""

from datetime import datetime

import pytest

from forms_app.models import Form
from forms_app.schema.settings import FormSettings, OncePer, Roster, settings_of
from identity.models import AuditEntry, Membership, SchoolClass
from tests.callers import faults, ok
from tests.factories import field, groups
from tests.forms_app.drafting import FIRST, create, draft

ANONYMOUS = {"anonymous": True}


def test_a_form_starts_with_nothing_turned_on(author):
    draft(author, settings={"closesAt": None, "roster": {"classes": [], "people": []}})

    assert settings_of(Form.objects.get()) == FormSettings()


def test_settings_are_read_back_with_times_in_the_time_zone(author, student, school):
    first = SchoolClass.objects.create(school=school, name="一班")
    sent = {
        "opensAt": "2027-03-01T08:00",
        "closesAt": "2027-03-02T10:00:00Z",
        "maxAnswers": 30,
        "oncePer": "week",
        "allowEdit": True,
        "guardiansFill": True,
        "teachersSeeClass": True,
        "roster": {"classes": [first.id.hex], "people": [student.id]},
        "remindBefore": [60, 1440],
        "paged": True,
    }

    saved = ok(create(author, settings=sent))["settings"]

    assert saved == sent | {"opensAt": "2027-03-01T08:00:00+08:00", "closesAt": "2027-03-02T18:00:00+08:00"}
    assert settings_of(Form.objects.get()) == FormSettings(
        opens_at=datetime.fromisoformat("2027-03-01T00:00Z"),
        closes_at=datetime.fromisoformat("2027-03-02T10:00Z"),
        max_answers=30,
        once_per=OncePer.WEEK,
        allow_edit=True,
        guardians_fill=True,
        teachers_see_class=True,
        roster=Roster(frozenset({first.id}), frozenset({student.id})),
        remind_before=(1440, 60),
        paged=True,
    )


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ([], ""),
        ({"closeAt": None}, ".closeAt"),
        *(
            ({"closesAt": moment}, ".closesAt")
            for moment in ("soon", 1, [":"], "2027-03-01", "0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00")
        ),
        ({"opensAt": "2027-03-01T08:00", "closesAt": "2027-03-01T00:00Z"}, ".closesAt"),
        ({"maxAnswers": 0}, ".maxAnswers"),
        ({"oncePer": "year"}, ".oncePer"),
        ({"oncePer": ""}, ".oncePer"),
        ({"allowEdit": 1}, ".allowEdit"),
        ({"remindBefore": [60], "oncePer": "subject"}, ".remindBefore"),
        ({"remindBefore": [0], "oncePer": "day"}, ".remindBefore[0]"),
        *(
            (ANONYMOUS | {name: True}, f".{name}")
            for name in ("allowEdit", "guardiansFill", "teachersSeeClass")
        ),
    ],
)
def test_a_malformed_or_clashing_setting_is_refused_by_its_path(author, settings, path):
    assert list(faults(create(author, settings=settings))) == [f"settings{path}"]


def test_a_roster_names_only_the_schools_own(author, student, other_admin, other_school):
    foreign = SchoolClass.objects.create(school=other_school, name="别校班")
    roster = {"classes": [foreign.id.hex], "people": [student.id, other_admin.id, 10**12]}

    assert list(faults(create(author, settings={"roster": roster}))) == [
        f"settings.roster.{place}" for place in ("classes[0]", "people[1]", "people[2]")
    ]


def test_a_platform_form_has_no_roster(super_admin, student):
    reply = create(super_admin, school=0, settings={"roster": {"people": [student.id]}})

    assert list(faults(reply)) == ["settings.roster"]


def test_someone_who_has_left_does_not_keep_the_form_from_being_saved(author, student):
    settings = {"roster": {"people": [student.id]}}
    form = draft(author, settings=settings)
    Membership.objects.filter(person=student.id).delete()

    assert ok(author.change(form, settings=settings | {"maxAnswers": 9}))["settings"]["maxAnswers"] == 9


@pytest.mark.parametrize("kind", ["upload", "image", "signature", "person"])
def test_an_anonymous_form_asks_for_no_files_or_people_whichever_comes_first(author, kind):
    named, nameless = draft(author, field("a", kind)), draft(author, code="other", settings=ANONYMOUS)

    assert list(faults(author.change(named, settings=ANONYMOUS))) == [f"{FIRST}.type"]
    assert list(faults(author.change(nameless, groups=groups(field("a", kind))))) == [f"{FIRST}.type"]


@pytest.mark.parametrize("anonymous", [True, False])
def test_anonymity_is_fixed_by_the_first_publishing(author, anonymous):
    form = draft(author, settings={"anonymous": not anonymous})
    ok(author.change(form, settings={"anonymous": anonymous}))
    ok(author.post(f"admin/forms/{form}/publish"))

    assert list(faults(author.change(form, settings={"anonymous": not anonymous}))) == ["settings.anonymous"]
    ok(author.change(form, settings={"maxAnswers": 5}))
    assert settings_of(Form.objects.get()).anonymous == anonymous


def test_parents_are_on_a_class_roster_only_through_their_children(author, school):
    roster = {"roster": {"classes": [SchoolClass.objects.create(school=school, name="一班").id.hex]}}
    for_pupils = draft(author, code="pupils", settings=roster)
    for_parents = draft(
        author, code="parents", audience=["PARENT"], settings=roster | {"guardiansFill": True}
    )

    refused = [
        create(author, audience=["PARENT"], settings=roster),
        author.change(for_pupils, audience=["PARENT"]),
        author.change(for_parents, settings=roster),
    ]

    assert [list(faults(reply)) for reply in refused] == [["settings.roster.classes"]] * 3


def test_a_change_of_a_published_forms_settings_is_logged(author, student):
    form = draft(author)
    ok(author.change(form, settings={"maxAnswers": 5}))
    ok(author.post(f"admin/forms/{form}/publish"))

    ok(author.change(form, name="新名称", settings={"maxAnswers": 5, "paged": False}))
    ok(author.change(form, settings={"teachersSeeClass": True, "roster": {"people": [student.id]}}))

    entry = AuditEntry.objects.get(action="form.settings_changed")
    assert (entry.operator_id, entry.target) == (author.id, form)
    assert entry.detail.pop("previous").keys() == entry.detail.keys()
    assert entry.detail == {"maxAnswers": False, "roster": True, "teachersSeeClass": True}
