from functools import cached_property
from typing import Any, TypeVar
from uuid import uuid4

from django.db import models
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from formcenter.columns import DocumentField, ExactCharField, ExactTextField
from forms_app.markdown import TextFormat
from identity.models.roles import PLATFORM

DEFAULT_APP_CODE = "form-center"


class Audience(models.TextChoices):
    TEACHER = "TEACHER", _("Teachers")
    STUDENT = "STUDENT", _("Students")
    PARENT = "PARENT", _("Parents")
    PUBLIC = "PUBLIC", _("Anyone, without a login")


SCHOOL_AUDIENCES = (Audience.TEACHER, Audience.STUDENT, Audience.PARENT)


class FormStatus(models.TextChoices):
    DRAFT = "draft", _("Draft")
    PUBLISHED = "published", _("Published")
    DISABLED = "disabled", _("Disabled")


class Access(models.TextChoices):
    """The levels of a share. Each includes those before it."""

    COUNT = "count"
    READ = "read"
    HANDLE = "handle"
    MANAGE = "manage"


class Form(models.Model):
    """A form's identity, settings and draft. People fill in its versions."""

    uuid = models.UUIDField(unique=True, default=uuid4, editable=False)
    school_id = models.BigIntegerField()
    app_code = ExactCharField(max_length=64, default=DEFAULT_APP_CODE)
    code = ExactCharField(max_length=49)
    status = models.CharField(max_length=16, choices=FormStatus, default=FormStatus.DRAFT)
    version = models.PositiveIntegerField(default=0)
    """The current version; 0 until the first publishing."""
    revision = models.PositiveIntegerField(default=1)
    settings = DocumentField(default=dict)
    defaults = DocumentField(default=dict)
    """The values of the settings that `settings` leaves out. They are fixed at the first publishing.

    `public` is here too, and follows the current version's audience.
    """
    class_form = models.BooleanField(default=False)
    """A teacher made it for their own classes, without the right to forms."""
    had_manager = models.BooleanField(default=False)
    has_prefill_rows = models.BooleanField(default=False)
    """In any school. While it is false, a submit need not look for one."""

    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    format = models.CharField(max_length=16, choices=TextFormat, default=TextFormat.PLAIN)
    """Of the description."""
    audience = DocumentField(default=list)
    groups = DocumentField(default=list)
    search_text = ExactTextField()
    """Name and code, case-folded: the databases do not agree on what ignoring case means."""

    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)
    live = models.BooleanField(null=True, default=True)
    """True, or null once deleted: MySQL has no partial index, but nulls never collide in a unique one."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["school_id", "app_code", "code", "live"], name="one_live_form_per_code"
            )
        ]
        indexes = [models.Index(fields=["school_id", "live", "status"], name="forms_by_status")]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def prefetched_schemas(self) -> dict[int, Any]:
        """By version number. Only `forms_app.schema.versions` fills and reads it."""
        return {}


class FormVersion(models.Model):
    """A published draft, with its dictionaries copied in. It never changes."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    format = models.CharField(max_length=16, choices=TextFormat, default=TextFormat.PLAIN)
    audience = DocumentField()
    groups = DocumentField()
    dictionaries = DocumentField(default=dict)
    """The code of the dictionary that each field copied, by its key, or by `table.column`."""
    search_text = ExactTextField()
    published_at = models.DateTimeField(default=timezone.now)
    published_by = models.ForeignKey("identity.Person", models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["form", "number"], name="each_version_once")]

    def __str__(self) -> str:
        return f"{self.name} v{self.number}"


class FormFile(models.Model):
    """A picture or file for a description or a note. It belongs to its forms, and names no uploader.

    Answers' attachments are in another table, so no text can name one.
    """

    uuid = models.UUIDField(unique=True, default=uuid4, editable=False)
    key = ExactCharField(max_length=100)
    """Its name in the file storage; no part of it comes from the user."""
    file_name = ExactCharField(max_length=255)
    size = models.PositiveBigIntegerField()
    image_type = models.CharField(max_length=32, blank=True)
    uploaded_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class FormFileUse(models.Model):
    """The form that a file was uploaded to, or one that its text was copied to."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="file_uses", db_index=False)
    file = models.ForeignKey(FormFile, models.PROTECT, related_name="uses")
    published = models.BooleanField(default=False)
    """Whether any version names it."""
    used_at = models.DateTimeField(default=timezone.now)
    """When it came, or the sweep last found it in the draft."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["form", "file"], name="each_form_file_once")]

    def __str__(self) -> str:
        return str(self.file)


class Share(models.Model):
    """A right on one form in one school. It is deleted with its holder's membership."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    member = models.ForeignKey("identity.Membership", models.CASCADE, related_name="+")
    access = models.CharField(max_length=16, choices=Access)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["form", "member"], name="one_share_each")]

    def __str__(self) -> str:
        return f"{self.access} {self.form}"


class BureauShare(models.Model):
    """A bureau leader's right on a platform form in one school. Their share has a row for each school."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    person = models.ForeignKey("identity.Person", models.CASCADE, related_name="+")
    bureau_school_id = models.BigIntegerField()
    """The school in which they have the role. The share ends with that post."""
    school_id = models.BigIntegerField()
    access = models.CharField(max_length=16, choices=Access)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["form", "school_id", "person"], name="one_bureau_share_each")
        ]

    def __str__(self) -> str:
        return f"{self.access} {self.form} in school {self.school_id}"


class Dictionary(models.Model):
    """Options that forms share. Publishing copies them, so a version never depends on this row."""

    school_id = models.BigIntegerField()
    code = ExactCharField(max_length=64)
    name = models.CharField(max_length=200)
    items = DocumentField(default=list)
    revision = models.PositiveIntegerField(default=1)
    search_text = ExactTextField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["school_id", "code"], name="one_dictionary_per_code")]

    def __str__(self) -> str:
        return self.name


class DictionaryUse(models.Model):
    """A draft's `dict:` reference, so that finding a dictionary's forms reads no drafts."""

    form = models.ForeignKey(Form, models.CASCADE, related_name="dictionary_uses")
    code = ExactCharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["code", "form"], name="each_dictionary_use_once")]

    def __str__(self) -> str:
        return self.code


class QuickApp(models.Model):
    """A name for an `app_code`. It is only a label, and gives no access."""

    school_id = models.BigIntegerField()
    app_code = ExactCharField(max_length=64)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    enabled = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["school_id", "app_code"], name="one_quick_app_per_code")
        ]

    def __str__(self) -> str:
        return self.name


Row = TypeVar("Row", bound=Model)


def as_seen_from(school_id: int, rows: QuerySet[Row], code_column: str) -> QuerySet[Row]:
    """The school's rows, and those of the platform whose code the school has not used."""
    shadowed = Exists(rows.filter(school_id=school_id, **{code_column: OuterRef(code_column)}))
    return rows.filter(Q(school_id=school_id) | Q(~shadowed, school_id=PLATFORM))
