from uuid import UUID

from identity.models import AuditEntry
from identity.permissions import Viewer


def record(viewer: Viewer, action: str, target: str, **detail: object) -> None:
    """Log an action such as `form.published`, in the caller's transaction. Never pass values or secrets."""
    record_in(viewer.school_id, viewer.user_id, action, target, **detail)


def record_in(school_id: int, by: int | None, action: str, target: str, **detail: object) -> None:
    """For an action that may have no viewer, because a command or a scheduled job does it."""
    AuditEntry.objects.create(
        school_id=school_id, operator_id=by, action=action, target=target, detail=detail
    )


def record_as(entry_id: UUID, viewer: Viewer, action: str, target: str, **detail: object) -> None:
    """Under an id by which a repeat of the request can find it."""
    AuditEntry.objects.create(
        id=entry_id,
        school_id=viewer.school_id,
        operator_id=viewer.user_id,
        action=action,
        target=target,
        detail=detail,
    )
