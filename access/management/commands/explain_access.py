from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from access.decisions import list_enabled_subscriptions, readable_forms, resolve_signed_caller
from access.reasons import refusal_reason
from formcenter.errors import Refusal
from formcenter.management import base
from forms_app.selectors.open_or_closed import require_published
from identity.management.arguments import school_id
from identity.selectors.registered_apps import SignedCaller, secrets_of


class Command(base.Command):
    help = "Say whether an app may read and subscribe to a form in a school, and if not, why."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("form", type=UUID, help="the form's uuid")
        parser.add_argument("app", help="the app's key")
        parser.add_argument("school", type=school_id, help="the schId that the app sends, 1 or more")

    def handle(self, form: UUID, app: str, school: int, **options: Any) -> None:
        readable = readable_forms(SignedCaller(app), school, form).first()
        subscribed = any(each.app_key == app for each in list_enabled_subscriptions(form, school))
        reason = refusal_reason(app, school, form)
        refused = f"{reason}: {reason.label}"
        no_secret = "no_secret: " + _("FORMCENTER_TRUSTED_APPS has no secret for this app.")
        self._report("sign", "" if secrets_of(app) else no_secret)
        self._report("directory", _refusal_of(lambda: resolve_signed_caller(app)))
        self._report("read", "" if readable else refused)
        if readable:
            self._report("schema", _refusal_of(lambda: require_published(readable)))
        self._report("subscribe", "" if subscribed else refused)

    def _report(self, step: str, why_not: str) -> None:
        verdict = self.style.ERROR(f"no   {why_not}") if why_not else self.style.SUCCESS("yes")
        self.stdout.write(f"{step:10} {verdict}")


def _refusal_of(check: Callable[[], object]) -> str:
    try:
        check()
    except Refusal as refusal:
        return f"{refusal.reason}: {refusal.message}"
    return ""
