from identity.models import AuditEntry
from identity.permissions import Viewer


def record(viewer: Viewer, action: str, target: str, **detail: object) -> None:
    """Log an act such as `form.published`, in the caller's transaction. Never pass values or secrets."""
    record_in(viewer.school_id, viewer.user_id, action, target, **detail)


def record_in(school_id: int, by: int | None, action: str, target: str, **detail: object) -> None:
    """For an act that may have no viewer behind it, but a command or a schedule."""
    AuditEntry.objects.create(
        school_id=school_id, operator_id=by, action=action, target=target, detail=detail
    )
