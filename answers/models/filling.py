"""Drafts, prefilled rows, held anonymous answers, and who answered an anonymous form or looked up a row."""

import json
import secrets
from hashlib import sha256

from django.db import models
from django.utils import timezone

from answers.models.answers import Answer, Ledger
from formcenter.columns import DocumentField, ExactCharField
from forms_app.models import Form
from identity.models import Membership, Person
from identity.models.classes import CLASS_NAME_LENGTH


def random_id() -> int:
    return secrets.randbelow(2**62) + 1


class Participation(models.Model):
    """Records that someone answered an anonymous form. A random id and no time hide which answer it was."""

    id = models.BigAutoField(primary_key=True, default=random_id)
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    period = models.CharField(max_length=10, blank=True)
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    target_id = models.BigIntegerField(default=0)
    """The teacher whom they rated, or 0: a null would never repeat in the unique key."""
    held = models.BooleanField(default=False)
    """Their answer is not released yet, so no count that staff see includes them."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["ledger", "period", "person", "target_id"], name="each_part_once")
        ]

    def __str__(self) -> str:
        return f"{self.person_id} {self.period}"


class Look(models.Model):
    """Records that a row of a lookup form was shown to its subject or to a guardian."""

    answer = models.OneToOneField(Answer, models.PROTECT, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.answer_id)


class HeldAnswer(models.Model):
    """An anonymous answer that waits to be released with others. Its id is random, to hide the order."""

    id = models.BigAutoField(primary_key=True, default=random_id)
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+")
    version = models.PositiveIntegerField()
    subject_class = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True)
    subject_grade = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True)
    target = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    target_subject = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True, default="")
    submitted_on = models.DateField()
    request_key = ExactCharField(max_length=64, null=True, unique=True)
    request_digest = models.CharField(max_length=64, blank=True)
    values = DocumentField()

    def __str__(self) -> str:
        return f"Held in {self.ledger_id}"


class PrefillRow(models.Model):
    """What a form starts with for one subject. It is deleted with their membership."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    values = DocumentField()
    """Null for a cell that was empty in a column that others filled."""
    imported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["form", "member"], name="one_prefill_row_each")]

    def __str__(self) -> str:
        return f"{self.form} for {self.member_id}"


class Delegate(models.Model):
    """Someone whom a school's admin named to answer one form for it. It is deleted with their membership."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["form", "member"], name="each_delegate_once")]

    def __str__(self) -> str:
        return f"{self.form} by {self.member_id}"


class Draft(models.Model):
    """A half-filled form, seen by nobody but its author."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    school_id = models.BigIntegerField()
    author = models.ForeignKey(Person, models.PROTECT, related_name="+")
    subject_id = models.BigIntegerField()
    target_id = models.BigIntegerField(default=0)
    """The teacher whom it rates, or 0."""
    version = models.PositiveIntegerField()
    values = DocumentField()
    saved_at = models.DateTimeField(auto_now=True, db_index=True)
    request_id = models.CharField(max_length=200, null=True)  # noqa: DJ001
    """What it will be submitted under, from whichever tab or device. So it makes at most one answer."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["form", "school_id", "author", "subject_id", "target_id"], name="each_draft_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.form} by {self.author_id}"

    @property
    def revision(self) -> str:
        """A digest, not a count, which would start again with the next draft."""
        content = json.dumps([self.request_id, self.version, self.values], sort_keys=True)
        return sha256(content.encode()).hexdigest()[:32]
