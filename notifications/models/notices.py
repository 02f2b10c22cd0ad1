from uuid import uuid4

from django.db import models

from answers.models import Answer
from forms_app.models import Form
from identity.models import Person


class Kind(models.TextChoices):
    DECIDE = "decide"
    APPROVED = "approved"
    STEP_APPROVED = "step_approved"
    RETURNED = "returned"
    REJECTED = "rejected"
    PUBLISHED = "published"
    DUE = "due"


DECISIONS = (Kind.APPROVED, Kind.STEP_APPROVED, Kind.RETURNED, Kind.REJECTED)
OVERDUE = "overdue"
"""The type of the delivery that repeats a `decide` notice. Every other one has its notices' kind."""


class Notice(models.Model):
    """One thing that one person is told. Whether it still holds is checked on reading and on sending."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    """Random: a serial number would show how many others are missing on an anonymous form."""
    key = models.UUIDField(unique=True)
    """Derived from the person and the cause, so that nobody is told twice."""
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    school_id = models.BigIntegerField()
    kind = models.CharField(max_length=16, choices=Kind)
    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    answer = models.ForeignKey(Answer, models.PROTECT, null=True, related_name="+")
    subject = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    """Whom the answer is about, or whose answer is due."""
    time = models.DateTimeField()
    read = models.BooleanField(default=False)

    waiting = models.BooleanField(null=True)
    """Only for `decide`. The row outlasts the wait, in case the request comes back to the same person."""
    repeat_at = models.DateTimeField(null=True)
    """Only for `decide`, and only until it has been repeated."""

    class Meta:
        indexes = [
            models.Index(fields=["person", "school_id", "waiting", "time", "id"], name="notices_in_inbox"),
            models.Index(fields=["form", "school_id", "kind"], name="notices_by_form"),
            models.Index(fields=["waiting", "repeat_at"], name="notices_to_repeat"),
        ]

    def __str__(self) -> str:
        return self.id.hex


class WaitingCount(models.Model):
    """How many of a person's notices about one ledger are `waiting`. It changes under that ledger's lock."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    school_id = models.BigIntegerField()
    form = models.ForeignKey(Form, models.PROTECT, related_name="+")
    count = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "school_id", "form"], name="one_waiting_count")
        ]

    def __str__(self) -> str:
        return str(self.count)


class Campaign(models.Model):
    """The notices to all of a form's people in one school. Each round locks this row, so none overlap."""

    id = models.UUIDField(primary_key=True, editable=False)
    form = models.ForeignKey(Form, models.PROTECT, related_name="+")
    school_id = models.BigIntegerField()
    last_round_at = models.DateTimeField()
    last_due = models.DateTimeField(null=True)
    """The latest scheduled time whose reminders have been sent."""
    to_announce = models.BooleanField(default=False)
    """Its publisher asked to notify its people, and they have not been told yet."""

    def __str__(self) -> str:
        return f"{self.form} in {self.school_id}"
