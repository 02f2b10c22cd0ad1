from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AccessConfig(AppConfig):
    name = "access"
    verbose_name = _("App access")

    def ready(self) -> None:
        from access.decisions import names_of_readers
        from forms_app.signals import apps_reading

        apps_reading.connect(names_of_readers)
