"""Rows that are written without the ORM's compiler must be those that it would write."""

from datetime import timedelta
from random import Random
from uuid import UUID

import pytest
from django.db import connection
from django.utils import timezone

from formcenter.db.rows import delete_matching, insert, update
from forms_app.models import Form, FormStatus

pytestmark = pytest.mark.django_db

START = timezone.now()
TEXTS = ["", "a", "𠮷 %s ? %%", "'\\\"", "null"]


def random_forms(seed, count):
    random = Random(seed)
    return [
        Form(
            uuid=UUID(int=random.getrandbits(128)),
            school_id=number % 7,
            code=f"f{number}",
            version=number % 3,
            status=random.choice(list(FormStatus)),
            name=random.choice(TEXTS),
            settings=random.choice([{}, {"b": 1.0, "a": None}, 0, False, *TEXTS]),
            class_form=random.random() < 0.5,
            live=random.choice([True, None]),
            created_at=timezone.localtime(START + timedelta(microseconds=random.randrange(3))),
            updated_at=START,
        )
        for number in range(count)
    ]


def stored():
    """As the database holds them, without their ids."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM forms_app_form ORDER BY id")
        return [row[1:] for row in cursor.fetchall()]


def by_the_orm(forms):
    Form.objects.all().delete()
    Form.objects.bulk_create(forms)
    Form.objects.update(updated_at=START)
    return stored()


@pytest.mark.parametrize("count", [1, 2, 40, 120])
def test_inserted_rows_are_the_orms(count):
    insert(random_forms(count, count))

    assert stored() == by_the_orm(random_forms(count, count))


@pytest.mark.skipif(connection.vendor != "mysql", reason="SQLite has no packets")
def test_large_rows_do_not_share_a_statement():
    """Together they could pass the server's `max_allowed_packet`."""
    forms = random_forms(0, 3)
    for form in forms:
        form.description = "x" * 2**20

    def inserts():
        with connection.cursor() as cursor:
            cursor.execute("SHOW SESSION STATUS LIKE 'Com_insert'")
            return int(cursor.fetchone()[1])

    before = inserts()
    insert(forms)

    assert inserts() - before == Form.objects.count() == 3


def test_an_update_changes_every_column_of_one_row():
    before, after = random_forms(1, 20), random_forms(2, 10)
    insert(before)

    for form, form_id in zip(after, Form.objects.order_by("id").values_list("id", flat=True), strict=False):
        form.id = form_id
        update(form)

    assert stored() == by_the_orm([*random_forms(2, 10), *before[10:]])


@pytest.mark.parametrize("count", [0, 1, 5, 600])
def test_only_rows_with_a_whole_key_are_deleted(count):
    insert(forms := random_forms(0, 30))
    keys = [(100, 0)] * (count - 5) + [(0, 0), (1, 2), (2, 1), (2, 2), (6, 0)][:count]

    delete_matching(Form, ("school_id", "version"), keys)

    kept = {form.code for form in forms if (form.school_id, form.version) not in keys}
    assert set(Form.objects.values_list("code", flat=True)) == kept
