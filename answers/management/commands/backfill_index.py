from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError
from django.utils.translation import gettext as _
from tqdm import tqdm

from answers.storage import backfill
from answers.storage.lookup import all_ledgers
from formcenter.management.base import Command as BaseCommand
from forms_app.models import Form
from forms_app.selectors.forms import FormNotFound


class Command(BaseCommand):
    help = "Complete the search index, and mend wrong entries and tallies. Safe beside live use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--form", type=UUID, metavar="UUID", help="only this form")
        parser.add_argument(
            "--check", action="store_true", help="change no entry; fail if any is missing or wrong"
        )

    def handle(self, *, form: UUID | None, check: bool, verbosity: int, **options: Any) -> None:
        ledgers = all_ledgers()
        if form:
            if not Form.objects.filter(uuid=form).exists():
                raise FormNotFound(form.hex)
            ledgers = ledgers.filter(form__uuid=form)
        answers = sum(ledger.last_position for ledger in ledgers)
        waiting = 0 if check else sum(map(backfill.answers_waiting, ledgers))
        wrong = 0
        with tqdm(total=waiting + answers, unit="", file=self.stderr._out, disable=not verbosity) as progress:
            for ledger in ledgers:
                for size in () if check else backfill.backfill(ledger):
                    progress.update(size)
                for size, found in backfill.verify_index(ledger, repair=not check):
                    progress.update(size)
                    wrong += found
                wrong += backfill.verify_tallies(ledger, repair=not check)
        if check and wrong:
            message = _("Index entries missing or wrong: %(wrong)d. Run this without --check to mend them.")
            raise CommandError(message % {"wrong": wrong})
        message = _("The index is complete. Answers: %(answers)d; entries corrected: %(wrong)d.")
        self.stdout.write(message % {"answers": answers, "wrong": wrong})
