"""The `formcenter` command: `manage.py` under its installed name."""

import os

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "formcenter.settings")
    execute_from_command_line()
