from django.utils.translation import gettext_lazy as _

from identity.models import Person


class Leaver(Person):
    """The console's list of those who have left and can still be erased."""

    class Meta:
        proxy = True
        verbose_name = _("former member")
        verbose_name_plural = _("former members")
