from typing import Any

from django.core.management.base import BaseCommand, CommandError

from formcenter.errors import Refusal


class Command(BaseCommand):
    """A management command that reports a refusal as an error, not as a traceback."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
