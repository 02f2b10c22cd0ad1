import os
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils.crypto import salted_hmac

from formcenter.management.commands import serve
from identity.models import Person
from identity.selectors.login_modes import uses_passwords
from web.demo.school import APP_KEY, build_demo_school, is_built
from web.demo.welcome import welcome


def derived_secret(purpose: str, length: int) -> str:
    """Derived from this data folder's secret key: the same at every start, and on no other installation."""
    return salted_hmac("demo", purpose, algorithm="sha256").hexdigest()[:length]


class Command(serve.Command):
    help = "Like serve, with a fictional school that is made at the first start and kept."

    def handle(self, *args: Any, **options: Any) -> None:
        if not os.environ.get("FORMCENTER_DATA_DIR"):
            raise CommandError("The demo needs a folder of its own: set FORMCENTER_DATA_DIR.")
        if not uses_passwords():
            raise CommandError("The demo has its own logins: unset CAS_SERVER_URL and USERBASE_URL.")
        super().handle(*args, **options)

    def announce(self, url: str) -> None:
        password, app_secret = derived_secret("password", 10), derived_secret("app", 32)
        if not is_built():
            if Person.objects.exists():
                raise CommandError("This database already has people in it. The demo needs an empty one.")
            self.stdout.write("Making the demo school…")
            build_demo_school(password)
        # Only for this run: a plain `serve` on the same folder does not trust the app.
        settings.TRUSTED_APPS.append(f"{APP_KEY}:{app_secret}")
        self.stdout.write(welcome(url, password, app_secret))
        super().announce(url)
