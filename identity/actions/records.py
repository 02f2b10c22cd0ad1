"""What `identity.actions.people` takes and gives back."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from formcenter.api.serializers import MAX_ID
from formcenter.errors import InvalidInput, Problem
from identity.models.classes import CLASS_NAME_LENGTH
from identity.models.grades import usual_spelling
from identity.models.people import NAME_LENGTH, NUMBER_LENGTH
from identity.models.roles import Module, Role

PersonKey = str | int
"""A number in the school, or a user id."""

EMAIL_LENGTH = 254
CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


@dataclass(frozen=True)
class PersonRecord:
    """Matched by `user_id` if it has one, else by `number`. What is None stays as it is."""

    number: str | None = None
    user_id: int | None = None
    name: str | None = None
    email: str | None = None
    roles: frozenset[Role] | None = None
    preserved_roles: frozenset[Role] = frozenset()
    """Roles that stay if they are held, though `roles` omits them."""
    classes: tuple[str, ...] | None = None
    """By name: the one a pupil sits in, or those a teacher teaches. New names become classes."""
    grade: str | None = None
    """That of a pupil's class, where the class's name does not tell it."""
    school_subject: str | None = None
    """What a teacher teaches in each of their classes."""
    class_teacher_of: tuple[str, ...] | None = None
    """By name. They teach these too, whatever `classes` says."""
    head_of: tuple[str, ...] | None = None
    """Grades."""
    guardians: tuple[PersonKey, ...] | None = None
    """People of the school, or of the same list."""
    modules: frozenset[Module] | None = None
    """A new teacher for whom this is None gets the right to make class forms."""
    sees_all: bool | None = None
    enabled: bool | None = None
    super_admin: bool | None = None
    only_new: bool = False
    """Whether matching someone of the school is a problem. Beside UserBase a user id always matches."""


@dataclass(frozen=True)
class RecordProblem:
    position: int
    """The record's index in the list."""
    attribute: str
    message: str


class InvalidRecords(InvalidInput):
    def __init__(self, faults: Sequence[RecordProblem]) -> None:
        super().__init__(
            *(Problem(f"[{fault.position}].{fault.attribute}", fault.message) for fault in faults)
        )
        self.faults = faults


@dataclass(frozen=True, kw_only=True)
class SavedPerson:
    user_id: int
    number: str | None
    name: str
    login_name: str | None
    first_password: str | None = None
    """Known only now: it is stored as a hash."""
    created: bool = False
    changed: bool = False


def normalize_name(typed: str) -> str:
    return " ".join(INVISIBLE.sub("", typed).split())


def normalize_label(typed: str) -> str:
    """`高一（１）班` is `高一(1)班`. Not for people's names, whose rare characters it would replace."""
    return normalize_name(unicodedata.normalize("NFKC", typed))


def normalize_grade(typed: str) -> str:
    return usual_spelling(normalize_label(typed))


def normalize_record(record: PersonRecord) -> PersonRecord:
    classes, guardians = record.classes, record.guardians
    led, grades = record.class_teacher_of, record.head_of
    return replace(
        record,
        number=record.number and normalize_label(record.number),
        name=record.name and normalize_name(record.name),
        email=record.email and normalize_label(record.email),
        classes=classes and tuple(map(normalize_label, classes)),
        grade=record.grade and normalize_grade(record.grade),
        school_subject=record.school_subject and normalize_label(record.school_subject),
        class_teacher_of=led and tuple(map(normalize_label, led)),
        head_of=grades and tuple(map(normalize_grade, grades)),
        guardians=guardians
        and tuple(normalize_label(key) if isinstance(key, str) else key for key in guardians),
    )


def text_faults(text: str, limit: int) -> Iterator[str]:
    if not text:
        yield _("This cannot be empty.")
    elif len(text) > limit:
        yield _("This may have at most %(limit)d characters.") % {"limit": limit}
    elif CONTROL_CHARACTER.search(text):
        yield _("This holds a control character.")


def malformed(record: PersonRecord) -> Iterator[tuple[str, str]]:
    """The attributes that are wrong whoever the record is about, each with its message."""
    if not record.number and record.user_id is None:
        yield "number", _("A person needs a number or a user id.")
    if record.user_id is not None and not 0 < record.user_id <= MAX_ID:
        yield "user_id", _("A user id is a whole number above 0.")
    if record.number:
        yield from (("number", fault) for fault in text_faults(record.number, NUMBER_LENGTH))
        if re.search("^#|[ ,;、]", record.number):
            yield "number", _("A number cannot hold a space, a comma or a semicolon, or start with #.")
    if record.name is not None:
        yield from (("name", fault) for fault in text_faults(record.name, NAME_LENGTH))
    if record.email and not _is_address(record.email):
        yield "email", _("This is not an e-mail address.")
    labels = {
        "classes": record.classes,
        "grade": record.grade and [record.grade],
        "school_subject": record.school_subject and [record.school_subject],
        "class_teacher_of": record.class_teacher_of,
        "head_of": record.head_of,
    }
    for attribute, texts in labels.items():
        for text in texts or ():
            yield from ((attribute, fault) for fault in text_faults(text, CLASS_NAME_LENGTH))


def _is_address(email: str) -> bool:
    try:
        validate_email(email)
    except ValidationError:
        return False
    return len(email) <= EMAIL_LENGTH and not CONTROL_CHARACTER.search(email)
