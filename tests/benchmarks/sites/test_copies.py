import io

import pytest
from django.core.management import call_command
from django.db import connections

from benchmarks import survey
from benchmarks.sites.copies import copy_answers
from tests.answers.wire import prefix
from tests.callers import ok

pytestmark = pytest.mark.django_db(transaction=True)


def test_copies_are_whole_answers_with_names_and_days_of_their_own(admin):
    form = admin.publish(*survey.FIELDS)
    for number in range(3):
        admin.answer(form, **survey.values(number))

    copy_answers(connections["default"], form, 8)

    rows = admin.rows(form)
    assert len({row["values"]["name"] for row in rows}) == len({row["answerNo"] for row in rows}) == 8
    assert len({row["submitTime"][:10] for row in rows}) == 3
    assert len(admin.rows(form, prefix("name", survey.values(0)["name"]))) == 3
    assert ok(admin.post("admin/data/stats", formUuid=form, fresh=True))["total"] == 8
    call_command("backfill_index", "--check", stdout=io.StringIO(), stderr=io.StringIO())
    admin.answer(form, **survey.values(3))
    assert admin.rows(form)[-1]["answerNo"].endswith("-00009")
