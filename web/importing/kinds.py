from identity.roles import PLATFORM, Module
from identity.viewer import Viewer
from imports.kinds.registry import KINDS

KEPT_BY_SCHOOLS = ("people", "answers")


def kinds_open_to(viewer: Viewer) -> list[str]:
    """What the console offers to import. Each import checks its own right."""
    kinds = [name for name, kind in KINDS.items() if kind.is_open_to(viewer)]
    if viewer.school_id == PLATFORM:
        kinds = [name for name in kinds if name not in KEPT_BY_SCHOOLS]
    return [*kinds, "form"] if viewer.may_open(Module.FORMS) else kinds
