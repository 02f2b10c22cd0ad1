from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, connection

from formcenter.db.restoring import RESTORE_AGAIN, is_restore_unfinished
from formcenter.errors import Refusal


class Command(BaseCommand):
    """A management command that reports a refusal as an error, not as a traceback."""

    checks_restore_itself = False

    def execute(self, *args: Any, **options: Any) -> str | None:
        if not self.checks_restore_itself:
            refuse_unfinished_restore()
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None


def refuse_unfinished_restore() -> None:
    """Its tables lack rows and constraints, and the next restore drops whatever is written to them."""
    with suppress(OperationalError):  # each command has its own way with a database that is down
        if is_restore_unfinished(connection):
            raise CommandError(RESTORE_AGAIN)
