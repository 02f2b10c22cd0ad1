from django.apps import AppConfig
from django.core import checks
from django.utils.translation import gettext_lazy as _


class IdentityConfig(AppConfig):
    name = "identity"
    verbose_name = _("People and schools")

    def ready(self) -> None:
        from identity.checks import settings_of_people

        checks.register(settings_of_people)
