"""An export has the bytes that come of making each answer's `Item`, and each of its cells alone."""

import io
from datetime import UTC, datetime, timedelta
from uuid import UUID
from zipfile import ZipFile

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from answers.export.cells import local_times
from answers.models import Answer, Status
from answers.models.items import status_label
from answers.selectors.answers import ScopedAnswers
from forms_app.fields.base import is_empty
from forms_app.permissions import Ability
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever
from forms_app.selectors.forms import form_by_uuid
from identity.selectors.names import names_of
from tests.answers.export.downloads import download
from tests.callers import Stranger, ok
from tests.factories import field
from tests.forms_app.every_type import ANSWERABLE, every_field
from tests.spreadsheets.plain import HOSTILE, csv_bytes, sheet_data, written_sheet_data

SECRET = field("secret", "computed", formula="7", staffOnly=True)
TIMES = st.datetimes(datetime(1985, 1, 1), datetime(2040, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
VALUES = st.fixed_dictionaries(
    {"secret": st.integers(0, 9)},
    optional={
        each.key: st.one_of(each.values, st.sampled_from([*each.good, None]))
        for each in ANSWERABLE
        if each.key != "text"
    }
    | {"text": HOSTILE, "multiselect": st.sampled_from([[], ["a"], ["é", "a "], ["a ", "é"]])},
)


def plain_rows(who, form, reveal):
    answers = ScopedAnswers.for_viewer(who.viewer, form_by_uuid(who.school_id, UUID(form)), Ability.READ)
    answers = answers.revealed() if reveal else answers
    keys = [key for key, each in fields_ever(answers.form).items() if each.takes_value]

    def cell(item, key):
        if is_empty(value := item.values.get(key)):
            return None
        asked = item.schema.fields[key]
        return value if key in item.masked else asked.cell_with_names(value, names_of(asked.people(value)))

    def row(item):
        time = timezone.localtime(item.submit_time).replace(microsecond=0, tzinfo=None)
        return [
            *(item.answer_id.hex, item.answer_no, item.submitter_name, item.subject_name),
            status_label(item.form, item.status),
            time.date() if settings_of(item.form).anonymous else time,
            *(cell(item, key) for key in keys),
            *(item.submitter_id, item.subject_id, item.version),
        ]

    header = [
        "答卷ID",
        "答卷编号",
        "提交人",
        "填写对象",
        "状态",
        "提交时间",
        *keys,
        "提交人ID",
        "填写对象ID",
        "版本",
    ]
    return header, [row(item) for batch in answers.batches() for item in batch.items()]


def assert_same_bytes(who, form, reveal=False):
    header, rows = plain_rows(who, form, reveal)

    assert rows
    assert download(who, formUuid=form, reveal=reveal, format="csv") == csv_bytes([header, *rows])
    with ZipFile(io.BytesIO(download(who, formUuid=form, reveal=reveal))) as archive:
        assert written_sheet_data(archive) == sheet_data(header, rows)


@pytest.mark.parametrize("sensitive", [False, True])
def test_with_every_type_for_each_kind_of_reader(admin, classes, sensitive, monkeypatch):
    monkeypatch.setattr("answers.selectors.bulk.batches.BATCH_SIZE", 4)
    teacher, pupils = classes.one.teacher, [*classes.one.pupils, *classes.two.pupils]
    form = admin.publish(*every_field(), SECRET, settings={"teachersSeeClass": True})
    for pupil in pupils[:3]:
        pupil.answer(form)
    marked = {"sensitive": sensitive}
    admin.republish(
        form, *(each | marked if "searchable" in each else each for each in every_field()), SECRET
    )
    for pupil in pupils:
        pupil.answer(form)
    # The teacher sees this one only as its submitter, so without what is for staff.
    Answer.objects.filter(position=7).update(submitter=teacher.id)
    ok(admin.post("admin/data/delete", answerId=pupils[0].answer(form)))

    @settings(max_examples=8)
    @given(st.lists(st.tuples(VALUES, TIMES, st.sampled_from(Status)), min_size=7, max_size=7))
    def check(stored):
        for position, (values, time, status) in enumerate(stored, 1):
            Answer.objects.filter(position=position).update(values=values, submitted_at=time, status=status)
        assert_same_bytes(admin, form)
        assert_same_bytes(teacher, form)
        if sensitive:
            assert_same_bytes(admin, form, reveal=True)

    check()
    header, rows = plain_rows(teacher, form, reveal=False)
    assert [row[header.index("secret")] is None for row in rows] == [False] * 4 + [True]


def test_of_the_class_and_grade_with_and_without_items(admin, classes):
    form, columns = admin.publish(), ["$subjectClass", "$subjectGrade"]
    for who in (classes.one.pupils[0], admin, classes.two.pupils[0]):
        who.answer(form)
    Answer.objects.filter(position=3).update(subject=None)  # as after an erasure

    quick, plain = (
        download(admin, formUuid=form, format="csv", columns=columns + more).decode().splitlines()[1:]
        for more in (["$version"], ["$version", "$remark"])
    )

    first = Answer.objects.get(position=1)
    assert first.subject_class
    assert quick == [f"{first.subject_class},{first.subject_grade},1", ",,1", ",,1"]
    assert plain == [f"{line}," for line in quick]


def test_of_an_anonymous_form(admin, classes):
    form = admin.publish(settings={"anonymous": True})
    for pupil in classes.one.pupils:
        pupil.answer(form, note="好")
    ok(admin.post(f"admin/forms/{form}/disable"))

    assert_same_bytes(admin, form)


@given(
    st.sampled_from(["Asia/Shanghai", "Europe/London", "Australia/Lord_Howe"]),
    st.sampled_from(["1991-04-13T18:00", "2026-03-29T01:00", "2026-10-03T15:30"]),  # when their clocks change
    st.lists(st.integers(-2, 2) | st.integers(-(10**8), 10**8), min_size=1),
)
def test_local_times_follow_a_change_of_the_clocks(zone, around, seconds):
    times = [datetime.fromisoformat(around) + timedelta(seconds=each) for each in seconds]

    with timezone.override(zone):
        expected = [timezone.localtime(each.replace(tzinfo=UTC)).replace(tzinfo=None) for each in times]
        assert local_times(times) == expected


def test_of_a_public_form(admin):
    form = admin.publish(audience=["PUBLIC"])
    Stranger().token(form, note="访客的")

    assert_same_bytes(admin, form)
