from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from answers.permissions.relations import Relations
from forms_app.schema.periods import deadline
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from identity.permissions import Viewer
from notifications.notices.pending import pending_in_family


@dataclass(frozen=True, kw_only=True)
class Reminder:
    form_uuid: UUID
    name: str
    subject_id: int
    subject_name: str
    closes_at: datetime | None
    reminded_at: datetime
    lookup: bool


def reminders_for(viewer: Viewer) -> list[Reminder]:
    """The pending `due` notices about this person and their children, newest first."""
    reminders = [
        Reminder(
            form_uuid=notice.form.uuid,
            name=schema_of(notice.form).name,
            subject_id=notice.subject.id,
            subject_name=notice.subject.name,
            closes_at=deadline(settings_of(notice.form)),
            reminded_at=notice.time,
            lookup=settings_of(notice.form).lookup,
        )
        for notice in pending_in_family(Relations(viewer))
        if notice.subject
    ]
    return sorted(reminders, key=lambda each: (each.reminded_at, -each.subject_id), reverse=True)
