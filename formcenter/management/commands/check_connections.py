import logging
from importlib import import_module
from typing import Any

from django.apps import apps
from django.core.management.base import CommandError, CommandParser
from django.utils.module_loading import module_has_submodule

from formcenter.management import base
from formcenter.monitoring.probe_runner import Probe, findings_of


class Command(base.Command):
    help = "Try the database, storage, Redis, CAS, UserBase, WeCom and mail, and say what is wrong."
    checks_restore_itself = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--timeout", type=float, default=5, help="seconds for all; default: %(default)s")

    def handle(self, *args: Any, **options: Any) -> None:
        logging.disable()  # the findings report the same errors more clearly
        failed = []
        for probe, finding in findings_of(every_probe(), options["timeout"]):
            if finding.works:
                self.stdout.write(f"ok      {probe.name:12} {finding.remark}".rstrip())
            else:
                self.stdout.write(f"FAILED  {probe.name:12} {finding.remark} See {probe.setting}.")
                failed.append(probe.name)
        if failed:
            raise CommandError(f"Not working: {', '.join(failed)}.")


def every_probe() -> list[Probe]:
    return [
        probe
        for app in reversed(list(apps.get_app_configs()))
        if module_has_submodule(app.module, "probes")
        for probe in import_module(f"{app.name}.probes").probes()
    ]
