from forms_app.permissions import CREATING, may
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from imports.permissions import permitted_kinds

SCHOOL_ONLY_KINDS = ("people", "answers", "update", "prefill")


def kinds_open_to(viewer: Viewer) -> list[str]:
    """What the console offers to import. Each import checks its own right."""
    kinds = permitted_kinds(viewer.in_one_school())
    if viewer.school_id == PLATFORM:
        kinds = [name for name in kinds if name not in SCHOOL_ONLY_KINDS]
    if not may(viewer, *CREATING):
        return kinds
    return [*kinds, "form"] if viewer.school_id == PLATFORM else [*kinds, "form", "marks"]
