"""Filters that compare with no value of the caller's: a missing value, and days by name."""

from dataclasses import replace
from datetime import date, datetime
from unittest import mock
from uuid import UUID

from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from forms_app.models import Form
from identity.models.roles import Module, Role
from tests.callers import faults, ok
from tests.factories import field


def listing(caller, form, key, op, **more):
    return caller.post("admin/data/list", formUuid=form, filters=[{"field": key, "op": op, **more}])


def found(*arguments, **more):
    return sorted(item["values"]["name"] for item in ok(listing(*arguments, **more))["items"])


def test_zero_is_a_value_and_a_blank_or_a_missing_class_is_none(admin, classes):
    form = admin.publish(field("name"), field("sets", "number", searchable=True))
    classes.one.pupils[0].answer(form, name="zero", sets=0)
    admin.answer(form, name="blank")

    for key in ("sets", "$subjectClass"):
        assert (found(admin, form, key, "empty"), found(admin, form, key, "filled")) == (["blank"], ["zero"])


def test_asking_for_a_missing_value_is_refused_where_any_filter_would_be(admin, person):
    fields = field("name"), field("ill", "switch", searchable=True, sensitive=True)
    form, anonymous = admin.publish(*fields), admin.publish(field("name"), settings={"anonymous": True})
    counter = person(Role.LEADER, modules=[Module.STATS])

    assert list(faults(listing(admin, form, "name", "empty"))) == ["filters[0].field"]
    assert list(faults(listing(admin, anonymous, "$subjectClass", "empty"))) == ["filters[0].field"]
    assert list(faults(listing(admin, form, "$status", "empty"))) == ["filters[0].op"]
    assert listing(admin, form, "ill", "empty", value=True).status_code == 400
    filters = [{"field": "ill", "op": "filled"}]
    assert counter.post("admin/data/stats", formUuid=form, filters=filters).status_code == 403


def test_this_week_and_this_month_move_with_the_day(admin):
    uuid = admin.publish(field("name"), field("day", "date", searchable=True))
    form = Form.objects.get(uuid=UUID(uuid))
    for day in ("02-28", "03-01", "03-02", "03-08", "03-09"):
        new = checked_answer(admin.viewer, form, {"name": day, "day": f"2026-{day}"}, admin.id)
        noon = datetime.fromisoformat(f"2026-{day}T12:00+08:00")
        store_answers(admin.viewer, form, [replace(new, time=noon)])

    for today, start, expected in [
        (date(2026, 3, 8), "weekStart", ["03-02", "03-08"]),  # a Sunday
        (date(2026, 3, 9), "weekStart", ["03-09"]),
        (date(2026, 3, 2), "monthStart", ["03-01", "03-02"]),
    ]:
        with mock.patch("django.utils.timezone.localdate", return_value=today):
            for key in ("day", "$submitTime"):
                assert found(admin, uuid, key, "range", to="today", **{"from": start}) == expected
