"""Backup and restore of the whole scratch installation, and erasing, beside live submits."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import timedelta
from operator import truediv
from tempfile import TemporaryDirectory
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from answers.actions.erasure import erase_before
from answers.models import Answer
from answers.storage.lookup import ledger_of
from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import ROUNDS, Figure
from benchmarks.process import ROOT
from benchmarks.scratch import second_database
from forms_app.selectors.forms import form_by_uuid

SIZES = {"answers": 50_000, "expired": 5000}
# Run by a small process: a child's peak memory starts from its parent's, and this one is large.
MEASURED = """
import resource, subprocess, sys
subprocess.run([sys.executable, "manage.py", *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(bench: Bench, answers: int, expired: int) -> Iterator[Figure]:
    bench.filled_survey(answers)
    stored, busy = Answer.objects.count(), bench.publish(survey.FIELDS)
    idle = _command("check")[1]
    with TemporaryDirectory() as folder, bench.live_submits(busy) as submits:
        took, memory = _command("backup", f"{folder}/backup.tar")
    yield Figure(f"backup of {stored:,} answers, beside submits", stored / took, "answers/s")
    yield Figure("its peak memory against a command that does nothing", memory / idle, "×", at_most=2)
    yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")

    backups, restores, memories = zip(*(_there_and_back() for _round in range(ROUNDS)), strict=True)
    yield Figure.of_rounds("backup with no submits", (stored / each for each in backups), "answers/s")
    yield Figure.of_rounds("restore into a new database", (stored / each for each in restores), "answers/s")
    yield Figure.of_rounds("that ÷ the backup", map(truediv, backups, restores), "×", at_least=0.5)
    yield Figure("its peak memory against a command that does nothing", max(memories) / idle, "×", at_most=2)

    old = bench.publish(survey.FIELDS)
    bench.fill(old, expired)
    ledger = ledger_of(form_by_uuid(bench.school_id, UUID(old)), bench.school_id)
    with bench.live_submits(busy) as submits:
        start = time.perf_counter()
        erased = sum(erase_before(ledger, timezone.localdate() + timedelta(1)))
        took = time.perf_counter() - start
    yield Figure("erasing answers past their period", erased / took, "answers/s")
    yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")


def _there_and_back() -> tuple[float, float, int]:
    """A backup's seconds, and the seconds and peak memory of its restore into the same kind of database."""
    with TemporaryDirectory() as folder, second_database() as url:
        archive = f"{folder}/backup.tar"
        new = {"DATABASE_URL": url, "FORMCENTER_DATA_DIR": f"{folder}/new"}
        took = _command("backup", archive)[0]
        return took, *_command("restore", archive, **new, FORMCENTER_SECRET_KEY=settings.SECRET_KEY)


def _command(*arguments: str, **env: str) -> tuple[float, int]:
    """Its seconds, and its peak memory in the system's own unit."""
    start = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", MEASURED, *arguments], cwd=ROOT, env=os.environ | env
    )
    return time.perf_counter() - start, int(peak)
