"""Break a scratch installation under load, and check that nothing acknowledged is lost.

Needs Linux, mysqld, redis-server, and the right to mount a tmpfs.
"""

import argparse
import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from random import Random

from benchmarks.command import print_table
from benchmarks.faults.disk import small_disk
from benchmarks.scratch import scratch_database
from benchmarks.services import MySQL, NotInstalled, Redis

DATABASES = ("mysql", "sqlite")


def run(database: str, kills: int, seed: int, short: bool) -> bool:
    with small_disk() as disk, ExitStack() as running:
        tempfile.tempdir = os.environ["TMPDIR"] = str(disk)
        servers = None
        if database == "mysql":
            servers = running.enter_context(MySQL(disk)), running.enter_context(Redis(disk))
        name = running.enter_context(scratch_database(servers[0].url if servers else None))
        from benchmarks.faults.scenario import run_scenario  # needs Django to be set up

        print(f"\n## {name}, seed {seed}\n")
        return print_table(run_scenario(None if short and servers else disk, servers, kills, Random(seed)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--kills", type=int, help="on each database; default: 100")
    parser.add_argument(
        "--seed", type=int, default=1, help="for the order of the kills and the pauses between"
    )
    parser.add_argument("--only", choices=DATABASES, help="default: both")
    parser.add_argument(
        "--short",
        action="store_true",
        help="5 kills, and no full disk for MySQL, which then rests for a minute",
    )
    arguments = parser.parse_args()
    plan = arguments.kills or (5 if arguments.short else 100), arguments.seed, arguments.short
    databases = [arguments.only] if arguments.only else DATABASES
    # Django knows one default database per process, so each database gets a new process.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        try:
            met = [pool.submit(run, each, *plan).result() for each in databases]
        except NotInstalled as missing:
            raise SystemExit(str(missing)) from None
    return 0 if all(met) else 1
