"""Only this app reads these tables. Others ask `access.decisions`."""

from uuid import UUID, uuid5

from django.db import models
from django.utils.translation import gettext_lazy as _

from formcenter.columns import ExactCharField
from forms_app.models import Form
from identity.selectors.registered_apps import APP_KEY_LENGTH


class Ownership(models.Model):
    """The one app that may read a form without a grant."""

    id = models.UUIDField(primary_key=True, editable=False)
    """The form's uuid."""
    form = models.OneToOneField(Form, models.PROTECT, related_name="ownership")
    form_school_id = models.BigIntegerField()
    app_key = ExactCharField(_("owner app"), max_length=APP_KEY_LENGTH)
    """Empty once the owner is removed."""
    updated_at = models.DateTimeField(_("last changed"), auto_now=True)

    class Meta:
        verbose_name = _("form owner")
        verbose_name_plural = _("form owners")
        indexes = [models.Index(fields=["app_key", "form_school_id", "form"], name="forms_by_owner")]

    def __str__(self) -> str:
        return f"{self.form}: {self.app_key}"


class GrantManager(models.Manager["Grant"]):
    def reading(self) -> models.QuerySet["Grant"]:
        return self.filter(enabled=True, read_allowed=True)


class Grant(models.Model):
    """What one app may do with one school's answers to a form. Revoking keeps the row."""

    id = models.UUIDField(primary_key=True, editable=False)
    form = models.ForeignKey(Form, models.PROTECT, related_name="grants", db_index=False)
    school_id = models.BigIntegerField(_("School id"))
    app_key = ExactCharField(_("App"), max_length=APP_KEY_LENGTH)
    read_allowed = models.BooleanField(_("May read"), default=False)
    subscribe_allowed = models.BooleanField(_("May subscribe"), default=False)
    enabled = models.BooleanField(_("in force"), default=True)
    version = models.PositiveIntegerField(_("grant version"), default=0)
    updated_at = models.DateTimeField(_("last changed"), auto_now=True)

    objects = GrantManager()

    class Meta:
        verbose_name = _("app grant")
        verbose_name_plural = _("app grants")
        constraints = [
            models.UniqueConstraint(fields=["form", "school_id", "app_key"], name="one_grant_per_consumer")
        ]
        indexes = [
            # It holds all that the catalogue asks of a grant.
            models.Index(
                fields=["school_id", "app_key", "enabled", "read_allowed", "form"], name="grants_by_app"
            )
        ]

    def __str__(self) -> str:
        return f"{self.form}: {self.app_key}"

    @staticmethod
    def id_for(form_uuid: UUID, school_id: int, app_key: str) -> UUID:
        return uuid5(form_uuid, f"{school_id}/{app_key}")


class PublishedForm(Form):
    """The console's list of forms and the apps that read them."""

    class Meta:
        proxy = True
        verbose_name = _("form's readers")
        verbose_name_plural = _("readers by form")
