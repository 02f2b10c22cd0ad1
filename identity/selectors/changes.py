"""Changes in words, for the audit log and for a page that went stale."""

from django.utils.translation import gettext as _


def change_text(label: object, old: str | None, new: str) -> str:
    """One change as a line. `old` is None if it is not known."""
    template = _("%(label)s: %(new)s") if old is None else _("%(label)s: %(old)s → %(new)s")
    return template % {"label": label, "old": old, "new": new}


def duty_text(school_subject: str, is_class_teacher: bool) -> str:
    """A teacher's part in one class."""
    return " · ".join(
        filter(None, [_("Class teacher") if is_class_teacher else _("Teacher"), school_subject])
    )
