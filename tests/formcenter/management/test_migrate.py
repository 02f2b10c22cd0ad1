from contextlib import closing

import pytest
from django.core.management import CommandError
from django.db import connection

from formcenter.management.commands.migrate import require_utf8mb4
from tests.factories import SchoolFactory

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def narrow():
    """A connection to an empty database in MySQL's three-byte `utf8`."""
    if connection.vendor != "mysql":
        pytest.skip("only MySQL has character sets")
    other = connection.copy()
    name = other.settings_dict["NAME"] = f"{connection.settings_dict['NAME']}_narrow"
    with connection.cursor() as cursor, closing(other):
        cursor.execute(f"CREATE DATABASE {name} CHARACTER SET utf8mb3")
        yield other
        cursor.execute(f"DROP DATABASE {name}")


def test_an_ordinary_column_holds_any_character():
    school = SchoolFactory(name="𠮷田学校🙂")

    school.refresh_from_db()

    assert school.name == "𠮷田学校🙂"


def test_an_empty_database_is_widened(narrow):
    require_utf8mb4(narrow)

    with narrow.cursor() as cursor:
        cursor.execute("CREATE TABLE sample (name TEXT)")
        cursor.execute("INSERT INTO sample VALUES ('𠮷')")
        cursor.execute("SELECT name FROM sample")
        assert cursor.fetchone() == ("𠮷",)


def test_a_machine_that_waited_for_the_lock_sees_that_another_has_widened_it(narrow):
    with closing(narrow.copy()) as waiting:
        waiting.connect()
        require_utf8mb4(narrow)
        narrow.cursor().execute("CREATE TABLE first (name TEXT)")

        require_utf8mb4(waiting)

        with waiting.cursor() as cursor:
            cursor.execute("CREATE TABLE sample (name TEXT)")
            cursor.execute("INSERT INTO sample VALUES ('𠮷')")
            cursor.execute("SELECT name FROM sample")
            assert cursor.fetchone() == ("𠮷",)


def test_one_that_already_has_tables_is_refused_by_name(narrow):
    narrow.cursor().execute("CREATE TABLE sample (name TEXT)")

    with pytest.raises(CommandError, match="character set is utf8mb3"):
        require_utf8mb4(narrow)
