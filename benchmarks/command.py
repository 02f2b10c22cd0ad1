"""Measure Form Center over real HTTP, on a scratch database. Each module of `topics` is one topic."""

import argparse
import multiprocessing
import os
import pkgutil
import platform
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from types import ModuleType

from benchmarks.figures import Figure
from benchmarks.scratch import scratch_database, set_up_django
from benchmarks.sites.revision import RELEASE_1_0_0, NoSuchRevisionError


def load_topics() -> dict[str, ModuleType]:
    found = pkgutil.iter_modules([str(Path(__file__).parent / "topics")])
    return {module.name: import_module(f"benchmarks.topics.{module.name}") for module in found}


def read_arguments(topics: Mapping[str, ModuleType]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="topics:\n" + "\n".join(f"  {name:12}{topic.__doc__}" for name, topic in topics.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help="default: all of them")
    parser.add_argument("--mysql", metavar="URL", help="also run on this server: mysql://user:password@host")
    parser.add_argument("--no-sqlite", action="store_true", help="run on MySQL alone")
    parser.add_argument(
        "--baseline",
        metavar="REVISION",
        default=RELEASE_1_0_0,
        help="to compare with; default: release 1.0.0",
    )
    parser.add_argument(
        "--tiny", action="store_true", help="only show that it works; the figures mean nothing"
    )
    for size in sorted({size for topic in topics.values() for size in topic.SIZES}):
        defaults = (
            f"{topic.SIZES[size]:,} in {name}" for name, topic in topics.items() if size in topic.SIZES
        )
        parser.add_argument(f"--{size.replace('_', '-')}", type=int, metavar="N", help=", ".join(defaults))
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.topics if name not in topics]:
        parser.error(f"no topic {unknown[0]!r}; there are {', '.join(topics)}")
    if arguments.no_sqlite and not arguments.mysql:
        parser.error("--no-sqlite needs --mysql")
    return arguments


def sizes_of(topic: ModuleType, arguments: argparse.Namespace) -> dict[str, int]:
    defaults = {
        size: min(default, 12) if arguments.tiny else default for size, default in topic.SIZES.items()
    }
    return {size: getattr(arguments, size) or default for size, default in defaults.items()}


def print_table(figures: Iterable[Figure]) -> bool:
    """Print each figure as it comes, and say whether all met their targets."""
    print("| what | figure | target | |\n|---|--:|---|---|", flush=True)
    all_met = True
    try:
        for figure in figures:
            print(figure.as_row(), flush=True)
            all_met &= figure.met
    except NoSuchRevisionError as error:
        print(f"| {error} | | | MISSED |", flush=True)
        return False
    return all_met


def measure(mysql_url: str | None, baseline: str, plan: Sequence[tuple[str, dict[str, int]]]) -> bool:
    """Print each topic's figures on one database, and say whether all met their targets."""
    all_met = True
    with scratch_database(mysql_url) as database:
        from benchmarks.bench import Bench  # needs Django to be set up

        topics = load_topics()
        print(f"\n## {database}")
        with Bench(baseline) as bench:
            for name, sizes in plan:
                print(f"\n### {name}: {', '.join(f'{size} {n:,}' for size, n in sizes.items())}\n")
                all_met &= print_table(topics[name].run(bench, **sizes))
    return all_met


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        set_up_django(folder, "")
        topics = load_topics()
        arguments = read_arguments(topics)
    plan = [(name, sizes_of(topics[name], arguments)) for name in arguments.topics or topics]
    databases = [*([] if arguments.no_sqlite else [None]), *([arguments.mysql] if arguments.mysql else [])]
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    # Django knows one default database per process, so each database gets a new process.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        met = [pool.submit(measure, database, arguments.baseline, plan).result() for database in databases]
    return 0 if all(met) or arguments.tiny else 1
