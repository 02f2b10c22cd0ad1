"""An import as the page runs it: upload, start, and wait for the worker."""

import time
from typing import Any

from benchmarks.bench import Bench
from benchmarks.callers import data_of


def run_import(bench: Bench, kind: str, workbook: bytes, step: str, target: str = "") -> Any:
    """`step` is `check` or `start`. Gives the import as it ended."""
    admin = bench.admin
    fields: dict[str, Any] = {"kind": kind, "target": target, "file": ("sheet.xlsx", workbook)}
    job = data_of(bench.pool.request("POST", "/api/form/admin/imports", fields=fields, headers=admin.headers))
    job = admin.post(f"admin/imports/{job['id']}/{step}")
    while job["state"] in ("checking", "writing"):
        time.sleep(0.1)
        job = admin.get(f"admin/imports/{job['id']}")
    return job
