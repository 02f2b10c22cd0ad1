"""The records that `identity.actions.people` takes and returns, with their normalizing and format checks."""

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
from identity.models.grades import canonical_grade
from identity.models.people import NAME_LENGTH, NUMBER_LENGTH
from identity.models.roles import Module, Role
from identity.models.spellings import plain_number, unpadded

PersonKey = str | int
"""A number in the school, or a user id."""

EMAIL_LENGTH = 254
CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
INVISIBLE = re.compile("[\u200b\u2060\ufeff]")


@dataclass(frozen=True, slots=True)
class PersonRecord:
    """Matched by `user_id` if it has one, else by `number`. What is None stays as it is."""

    number: str | None = None
    user_id: int | None = None
    name: str | None = None
    email: str | None = None
    roles: frozenset[Role] | None = None
    preserved_roles: frozenset[Role] = frozenset()
    """A person who has one of these roles keeps it, even if `roles` omits it."""
    implied_role: Role | None = None
    """The role of someone new, if `roles` is None."""
    classes: tuple[str, ...] | None = None
    """By name: the one a pupil sits in, or those a teacher teaches. New names become classes."""
    grade: str | None = None
    """The grade of a pupil's class, if the class's name does not contain it."""
    school_subject: str | None = None
    """What a teacher teaches in each of their classes."""
    class_teacher_of: tuple[str, ...] | None = None
    """By name. They teach these too, whatever `classes` says."""
    head_of: tuple[str, ...] | None = None
    """Grades."""
    guardians: tuple[PersonKey, ...] | None = None
    """People of the school, or of the same list."""
    removed_guardians: tuple[PersonKey, ...] = ()
    modules: frozenset[Module] | None = None
    """A new teacher for whom this is None gets the right to make class forms."""
    sees_all: bool | None = None
    enabled: bool | None = None
    super_admin: bool | None = None
    only_new: bool = False
    """Whether matching someone of the school is a problem. With UserBase a user id always matches."""
    from_list: bool = False
    """Its number may be mistyped, so it must not take anyone over. Its guardians join the pupil's others."""
    may_rename: bool = False
    """For a record from a list: the admin has confirmed that the name has changed."""


@dataclass(frozen=True)
class RecordProblem:
    position: int
    """The record's index in the list."""
    attribute: str
    message: str


class InvalidRecords(InvalidInput):
    def __init__(self, record_problems: Sequence[RecordProblem]) -> None:
        super().__init__(
            *(Problem(f"[{each.position}].{each.attribute}", each.message) for each in record_problems)
        )
        self.record_problems = record_problems


@dataclass(frozen=True, kw_only=True)
class SavedPerson:
    user_id: int
    number: str | None
    name: str
    login_name: str | None
    first_password: str | None = None
    """Only its hash is stored."""
    created: bool = False
    changed: bool = False
    class_names: str = ""
    """With `children`, set by `by_class`. For a parent it is their child's."""
    children: str = ""


def normalize_name(typed: str) -> str:
    return unpadded(_single_spaced(typed))


def normalize_label(typed: str) -> str:
    """`高一（１）班` is `高一(1)班`. Not for people's names, whose rare characters it would replace."""
    return _single_spaced(unicodedata.normalize("NFKC", typed))


def normalize_number(typed: str) -> str:
    return plain_number(normalize_label(typed))


def normalize_grade(typed: str) -> str:
    return canonical_grade(normalize_label(typed))


def normalize_record(record: PersonRecord) -> PersonRecord:
    classes, guardians = record.classes, record.guardians
    class_teacher_of, grades = record.class_teacher_of, record.head_of
    return replace(
        record,
        number=record.number and normalize_number(record.number),
        name=record.name and normalize_name(record.name),
        email=record.email and normalize_label(record.email),
        classes=classes and tuple(map(normalize_label, classes)),
        grade=record.grade and normalize_grade(record.grade),
        school_subject=record.school_subject and normalize_label(record.school_subject),
        class_teacher_of=class_teacher_of and tuple(map(normalize_label, class_teacher_of)),
        head_of=grades and tuple(map(normalize_grade, grades)),
        guardians=guardians and _normalize_keys(guardians),
        removed_guardians=_normalize_keys(record.removed_guardians),
    )


def text_problems(text: str, limit: int) -> Iterator[str]:
    if not text:
        yield _("This cannot be empty.")
    elif len(text) > limit:
        yield _("This may have at most %(limit)d characters.") % {"limit": limit}
    elif CONTROL_CHARACTER.search(text):
        yield _("This holds a control character.")


def format_problems(record: PersonRecord) -> Iterator[tuple[str, str]]:
    """The attributes that are wrong whoever the record is about, each with its message."""
    if not record.number and record.user_id is None:
        yield "number", _("A person needs a number or a user id.")
    if record.user_id is not None and not 0 < record.user_id <= MAX_ID:
        yield "user_id", _("A user id is a whole number above 0.")
    if record.number:
        yield from (("number", message) for message in text_problems(record.number, NUMBER_LENGTH))
        if re.search("^#|[ ,;、]", record.number):
            yield "number", _("A number cannot hold a space, a comma or a semicolon, or start with #.")
    if record.name is not None:
        yield from (("name", message) for message in text_problems(record.name, NAME_LENGTH))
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
            yield from ((attribute, message) for message in text_problems(text, CLASS_NAME_LENGTH))


def _single_spaced(typed: str) -> str:
    return " ".join(INVISIBLE.sub("", typed).split())


def _normalize_keys(keys: Sequence[PersonKey]) -> tuple[PersonKey, ...]:
    return tuple(normalize_number(key) if isinstance(key, str) else key for key in keys)


def _is_address(email: str) -> bool:
    try:
        validate_email(email)
    except ValidationError:
        return False
    return len(email) <= EMAIL_LENGTH and not CONTROL_CHARACTER.search(email)
