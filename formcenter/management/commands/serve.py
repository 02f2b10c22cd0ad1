import os
import socket
from argparse import ArgumentTypeError
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import OperationalError

from formcenter.management import base
from formcenter.monitoring import metrics
from formcenter.monitoring.logs import log_warnings_and_thread_errors
from formcenter.server import startup
from formcenter.server.supervisor import Job, supervise
from formcenter.server.web import balances, listen, serve_web, url_of
from formcenter.server.worker import work

WORKER_TIMEOUT_FACTOR = 10
"""The worker's queries may take this many times longer: nobody waits for a sweep, and it reads more."""


def between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number


class Command(base.Command):
    help = "Migrate the database, then serve the web and do background work until stopped."
    checks_restore_itself = True

    def add_arguments(self, parser: CommandParser) -> None:
        count = between(1, 256)
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=between(0, 65535), default=8000, help="default: %(default)s")
        parser.add_argument("--only", choices=["web", "worker"], help="run just this half")
        parser.add_argument("--no-migrate", action="store_true", help="leave the tables as they are")
        parser.add_argument(
            "--processes",
            type=count,
            default=min(os.cpu_count() or 1, 4),
            help="web processes; default: one per core, up to 4",
        )
        parser.add_argument("--threads", type=count, default=16, help="per web process; default: %(default)s")
        parser.add_argument(
            "--worker-threads", type=count, default=16, help="for background work; default: %(default)s"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        jobs: dict[str, Job] = {}
        # The port comes first: a second start by mistake must not migrate under the running service.
        listener = None if options["only"] == "worker" else self.listen(options["host"], options["port"])
        if options["no_migrate"]:
            base.refuse_unfinished_restore()
        else:
            self.migrate()

        def close_listener() -> None:
            """While any process holds it, new connections hang in its backlog instead of being refused."""
            if listener:
                listener.close()

        def run_worker() -> None:
            close_listener()
            startup.limit_database_waits(settings.DATABASE_TIMEOUT * WORKER_TIMEOUT_FACTOR)
            work(options["worker_threads"])

        if listener:
            web = partial(serve_web, listener, startup.load_django(), options["threads"])
            jobs |= {f"web {each.own + 1}": partial(web, each) for each in balances(options["processes"])}
            self.announce(url_of(listener))
        if options["only"] != "web":
            jobs["worker"] = run_worker
        self.stdout.flush()
        log_warnings_and_thread_errors()
        startup.close_connections()
        startup.limit_database_waits(settings.DATABASE_TIMEOUT)
        with metrics.shared_between_processes():
            supervise(jobs, before_stop=close_listener)

    def announce(self, url: str) -> None:
        self.stdout.write(f"Form Center is serving on {url}")

    def listen(self, host: str, port: int) -> socket.socket:
        try:
            return listen(host, port)
        except OSError as error:
            advice = "Stop what is using it, or choose another with --host and --port."
            raise CommandError(f"Cannot listen on {host}:{port}: {error.strerror}. {advice}") from None

    def migrate(self) -> None:
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except OperationalError as error:
            raise CommandError(f"Cannot prepare the database: {error}") from None
