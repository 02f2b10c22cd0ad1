import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.utils.translation import gettext as _

from formcenter.management import base
from identity.actions.platform import create_super_admin
from identity.management.arguments import user_id


class Command(base.Command):
    help = "Make a super admin of the built-in directory, and print a first password that must be changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("login", help="the login name")
        parser.add_argument("--name", help="the name that others see; by default the login name")
        parser.add_argument("--user-id", type=user_id, help="with CAS: the user id that it gives this person")
        parser.add_argument(
            "--password-stdin",
            action="store_true",
            help="read a lasting password from standard input instead",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        password = sys.stdin.readline().rstrip("\r\n") if options["password_stdin"] else None
        call_command("migrate", interactive=False, verbosity=0)  # this may come before the first `serve`
        login = options["login"]
        made = create_super_admin(login, options["name"] or login, options["user_id"], password)
        self.stdout.write(f"{_('Login name')}: {made.login_name}\n{_('User id')}: {made.user_id}")
        if made.first_password:
            self.stdout.write(f"{_('First password')}: {made.first_password}")
