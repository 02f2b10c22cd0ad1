from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class PrivacyConfig(AppConfig):
    name = "privacy"
    label = "keeping"  # its migrations and console URLs use this label
    verbose_name = _("Personal data")
