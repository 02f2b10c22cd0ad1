"""An answer that is validated but not yet stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from answers.models import Upload


class SubjectClass(NamedTuple):
    id: UUID | None = None
    name: str = ""
    grade: str = ""


NO_CLASS = SubjectClass()


@dataclass(frozen=True)
class NewAnswer:
    """A checked answer that has no number yet."""

    version: int
    submitter_id: int | None
    subject_id: int | None
    values: dict[str, Any]
    subject_class: SubjectClass = NO_CLASS
    uploads: Sequence[Upload] = ()
    request_key: str | None = None
    request_digest: str = ""
    time: datetime | None = None
    """When it counts as submitted, if not now."""
    known: dict[str, Any] | None = None
    target_id: int | None = None
    target_subject: str = ""
