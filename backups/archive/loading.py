"""Filling empty tables quickly: indexes come after the rows, and MySQL works on several connections."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

Result = TypeVar("Result")

CONNECTIONS = 4


@contextmanager
def tables_then_indexes(models: Iterable[type[Model]]) -> Iterator[None]:
    """The block fills the tables. Sorting all rows once is far cheaper than placing each in an index."""
    with connection.schema_editor(collect_sql=True, atomic=False) as editor:
        if connection.vendor == "mysql":
            editor.sql_create_index = "ALTER TABLE %(table)s ADD INDEX %(name)s (%(columns)s)%(extra)s"
        for model in models:
            if not model._meta.proxy:
                editor.create_model(model)
        tables = len(editor.collected_sql)
    statements = [each.removesuffix(";") for each in editor.collected_sql]
    _execute_all(statements[:tables])
    yield
    _execute_all(_one_for_each_table(statements[tables:]))


def run_in_bulk(jobs: Iterable[Callable[[], Result]], done: Callable[[Result], object]) -> None:
    """Runs and commits writes in any order, without checking foreign keys, and passes on their results."""
    if connection.vendor == "sqlite":
        with connection.constraint_checks_disabled(), transaction.atomic():
            for job in jobs:
                done(job())
        return
    opened = set[BaseDatabaseWrapper]()

    def run(job: Callable[[], Result]) -> Result:
        if (own := connections[DEFAULT_DB_ALIAS]) not in opened:
            opened.add(own)
            own.inc_thread_sharing()  # for the caller's thread to close it
            own.disable_constraint_checking()
        with transaction.atomic():
            return job()

    try:
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            running = deque[Future[Result]]()
            for job in jobs:
                running.append(pool.submit(run, job))
                if len(running) > CONNECTIONS:
                    done(running.popleft().result())
            while running:
                done(running.popleft().result())
    finally:
        for each in opened:
            each.close()


def _execute_all(statements: Iterable[str]) -> None:
    """One at a time: side by side, MySQL's locks on the tables that foreign keys name would deadlock."""
    at_once = transaction.atomic() if connection.features.can_rollback_ddl else nullcontext()
    with connection.constraint_checks_disabled(), at_once, connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _one_for_each_table(statements: Iterable[str]) -> Iterator[str]:
    """Joins the `ALTER TABLE`s, so that MySQL reads a table once for all its indexes."""
    changes = defaultdict[str, list[str]](list)
    for statement in statements:
        match statement.split(" ", 3):
            case ["ALTER", "TABLE", table, change]:
                changes[table].append(change)
            case _:
                yield statement
    yield from (f"ALTER TABLE {table} {', '.join(each)}" for table, each in changes.items())
