from django.db import models

from forms_app.models import Form
from identity.models import Person


class Campaign(models.Model):
    """The reminders about one form in one school. Each round locks this row, so two cannot overlap."""

    id = models.UUIDField(primary_key=True, editable=False)
    form = models.ForeignKey(Form, models.PROTECT, related_name="+")
    school_id = models.BigIntegerField()
    last_round_at = models.DateTimeField()
    last_due = models.DateTimeField(null=True)
    """The latest scheduled time whose reminders have been sent."""

    def __str__(self) -> str:
        return f"{self.form} in {self.school_id}"


class Reminder(models.Model):
    """When someone was last reminded. Who sees it, and whether it is pending, is worked out on reading."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, related_name="reminders", db_index=False)
    subject = models.ForeignKey(Person, models.PROTECT, related_name="+")
    time = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "subject"], name="one_reminder_per_subject")
        ]

    def __str__(self) -> str:
        return str(self.subject)
