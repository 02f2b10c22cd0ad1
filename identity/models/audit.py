from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from formcenter.columns import DocumentField
from identity.models.people import Person


class AuditEntry(models.Model):
    """Who exported, published or changed access. An answer's own changes are in its history."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    time = models.DateTimeField(default=timezone.now)
    school_id = models.BigIntegerField()
    operator = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    """Null for a command or a scheduled job."""
    action = models.CharField(max_length=64)
    target = models.CharField(max_length=64)
    detail = DocumentField(default=dict)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        indexes = [models.Index(fields=["school_id", "time"], name="audit_by_school")]

    def __str__(self) -> str:
        return f"{timezone.localtime(self.time):%Y-%m-%d %H:%M:%S}"
