"""Indexing old answers for a field that has become searchable, beside live submits."""

import time
from collections.abc import Iterator

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.callers import data_of
from benchmarks.figures import Figure

SIZES = {"old_answers": 200_000}


def run(bench: Bench, old_answers: int) -> Iterator[Figure]:
    form = bench.publish(survey.FIELDS)
    bench.fill(form, old_answers)
    draft = bench.admin.get(f"admin/forms/{form}")
    [group] = draft["groups"]
    group["fields"] = [
        field | {"searchable": True} if field["key"] == "contact" else field for field in group["fields"]
    ]
    data_of(
        bench.admin.send("PATCH", f"admin/forms/{form}", {"groups": [group], "revision": draft["revision"]})
    )

    with bench.live_submits(form) as submits:
        start = time.perf_counter()
        bench.admin.post(f"admin/forms/{form}/publish")
        while not all(each["ready"] for each in bench.admin.get("admin/data/filterFields", formUuid=form)):
            time.sleep(0.1)
        took = time.perf_counter() - start

    yield Figure(
        "backfill of one field, from publishing to ready", old_answers / took, "answers/s", at_least=20_000
    )
    yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")
