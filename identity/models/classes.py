"""Classes and guardians are stored here with either directory, since UserBase has no call for them."""

from uuid import uuid4

from django.db import models
from django.utils.translation import gettext_lazy as _

from formcenter.columns import ExactCharField
from identity.models.people import Person, School

CLASS_NAME_LENGTH = 100


class SchoolClass(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    school = models.ForeignKey(School, models.PROTECT, related_name="classes")
    name = ExactCharField(_("Class name"), max_length=CLASS_NAME_LENGTH)
    grade = ExactCharField(_("Grade"), max_length=CLASS_NAME_LENGTH, blank=True, default="")

    class Meta:
        verbose_name = _("class")
        verbose_name_plural = _("classes")
        constraints = [models.UniqueConstraint(fields=["school", "name"], name="one_class_per_name")]

    def __str__(self) -> str:
        return self.name


class ClassMember(models.Model):
    """A current pupil or teacher of a class."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    school_class = models.ForeignKey(SchoolClass, models.CASCADE, related_name="members")
    person = models.ForeignKey(Person, models.PROTECT, related_name="class_places")
    teaches = models.BooleanField(default=False)
    is_class_teacher = models.BooleanField(default=False)
    school_subject = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school_class", "person"], name="one_place_per_class")]

    def __str__(self) -> str:
        return str(self.person)


class GradeHead(models.Model):
    """A grade is only a name that classes share, so it may have a head before it has a class."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    school = models.ForeignKey(School, models.PROTECT, related_name="grade_heads")
    grade = ExactCharField(max_length=CLASS_NAME_LENGTH)
    person = models.ForeignKey(Person, models.PROTECT, related_name="headships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school", "grade", "person"], name="each_head_once")]

    def __str__(self) -> str:
        return str(self.person)


class Guardianship(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    school = models.ForeignKey(School, models.PROTECT, related_name="+")
    guardian = models.ForeignKey(Person, models.PROTECT, related_name="wards")
    pupil = models.ForeignKey(Person, models.PROTECT, related_name="guardians")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["school", "guardian", "pupil"], name="each_guardian_once")
        ]

    def __str__(self) -> str:
        return f"{self.guardian} → {self.pupil}"
