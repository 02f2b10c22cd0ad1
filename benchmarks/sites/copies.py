"""Grows a form to a million answers by copying its first ones in SQL: a tenth of the time of storing each.

It reads the columns from the database, so it also works on another revision's tables.
"""

from contextlib import closing
from datetime import date, timedelta
from uuid import UUID

from django.db.backends.base.base import BaseDatabaseWrapper

SEEDED = 20_000
"""How many answers go through the checks and the ledger, before the copying starts."""


def copy_answers(database: BaseDatabaseWrapper, form_uuid: str, total: int) -> None:
    """Each copy is sent a day after the one before, and its `name`, if the form has one, gets a suffix."""
    database = database.copy()  # of its own, for its settings and for any thread
    is_mysql = database.vendor == "mysql"
    new_uuid = "MD5(UUID())" if is_mysql else "lower(hex(randomblob(16)))"

    def joined(*parts: str) -> str:
        return f"CONCAT({', '.join(parts)})" if is_mysql else f"({' || '.join(parts)})"

    def columns_of(table: str) -> list[str]:
        return [each.name for each in database.introspection.get_table_description(cursor, table)]

    def copy(table: str, where: str, **changed: str) -> None:
        columns = [each for each in columns_of(table) if each != "id" or each in changed]
        names = ", ".join(f"`{each}`" for each in columns)
        values = ", ".join(changed.get(each, f"`{each}`") for each in columns)
        cursor.execute(f"INSERT INTO {table} ({names}) SELECT {values} FROM {table} WHERE {where}")

    with closing(database), database.cursor() as cursor, database.constraint_checks_disabled():
        if not is_mysql:
            cursor.execute("PRAGMA cache_size = -1000000")
        cursor.execute(
            "SELECT ledger_id, COUNT(*), MIN(a.id), MAX(submitted_on) FROM answers_answer a"
            " JOIN answers_ledger l ON l.id = ledger_id JOIN forms_app_form f ON f.id = form_id"
            " WHERE f.uuid = %s GROUP BY ledger_id",
            [UUID(form_uuid).hex],
        )
        ledger, seeded, first, today = cursor.fetchone()
        for number, done in enumerate(range(seeded, total, seeded), 1):
            cursor.execute(
                "SELECT id, (SELECT MAX(id) FROM answers_answer) FROM answers_answer"
                " WHERE ledger_id = %s AND position = %s",
                [ledger, min(seeded, total - done)],
            )
            last, highest = cursor.fetchone()
            step, ids, suffix = highest - first + 1, f"BETWEEN {first} AND {last}", f"'-{number}'"
            day = f"'{date.fromisoformat(str(today)) + timedelta(number)}'"
            name = "COALESCE(`values` ->> '$.name', '')"
            copy(
                "answers_answer",
                f"id {ids}",
                id=f"id + {step}",
                uuid=new_uuid,
                position=f"position + {done}",
                number=joined("number", suffix),
                submitted_on=day,
                submitted_at=joined(day, "SUBSTR(submitted_at, 11)"),
                values=f"REPLACE(`values`, {name}, {joined(name, suffix)})",
            )
            of_answers, answer_id = f"answer_id {ids}", f"answer_id + {step}"
            term = f"CASE field WHEN 'name' THEN {joined('term', suffix)} ELSE term END"
            copy("answers_indexentry", of_answers, answer_id=answer_id, term=term)
            copy("answers_answerevent", of_answers, answer_id=answer_id, uuid=new_uuid, seq=f"seq + {done}")
        for column in {"last_position", "last_seq", "active"}.intersection(columns_of("answers_ledger")):
            cursor.execute(f"UPDATE answers_ledger SET {column} = {total} WHERE id = {ledger}")
