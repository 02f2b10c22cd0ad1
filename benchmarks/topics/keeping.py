"""Backup and restore of the whole scratch installation, and erasing, beside live submits."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import timedelta
from tempfile import TemporaryDirectory
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from answers.actions.erasure import erase_before
from answers.models import Answer
from answers.storage.lookup import ledger_of
from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from benchmarks.process import ROOT
from forms_app.selectors.forms import form_by_uuid

SIZES = {"answers": 200_000, "expired": 20_000}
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
    with TemporaryDirectory() as folder:
        archive = f"{folder}/backup.tar"
        with bench.live_submits(busy) as submits:
            took, memory = _command("backup", archive)
        yield Figure(f"backup of {stored:,} answers", stored / took, "answers/s")
        yield Figure("its peak memory against a command that does nothing", memory / idle, "×", at_most=2)
        yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")
        new = {"DATABASE_URL": "", "FORMCENTER_DATA_DIR": f"{folder}/new"}
        took, memory = _command("restore", archive, **new, FORMCENTER_SECRET_KEY=settings.SECRET_KEY)
        yield Figure("restore into a new SQLite installation", stored / took, "answers/s")
        yield Figure("its peak memory against a command that does nothing", memory / idle, "×", at_most=2)

    old = bench.publish(survey.FIELDS)
    bench.fill(old, expired)
    ledger = ledger_of(form_by_uuid(bench.school_id, UUID(old)), bench.school_id)
    with bench.live_submits(busy) as submits:
        start = time.perf_counter()
        erased = sum(erase_before(ledger, timezone.localdate() + timedelta(1)))
        took = time.perf_counter() - start
    yield Figure("erasing answers past their period", erased / took, "answers/s")
    yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")


def _command(*arguments: str, **env: str) -> tuple[float, int]:
    """Its seconds, and its peak memory in the system's own unit."""
    start = time.perf_counter()
    peak = subprocess.check_output(
        [sys.executable, "-c", MEASURED, *arguments], cwd=ROOT, env=os.environ | env
    )
    return time.perf_counter() - start, int(peak)
