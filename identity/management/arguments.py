"""Types of command-line arguments. argparse names the function when one raises ValueError."""

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from identity.models.roles import platform_id
from identity.permissions import Viewer, viewer_for


def user_id(text: str) -> int:
    return _at_least(1, text)


def school_id(text: str) -> int:
    return _at_least(1, text)


def school_id_or_0(text: str) -> int:
    return _at_least(0, text)


def named_viewer(person: int, school: int | None) -> Viewer:
    """The viewer that `--as` and `--school` name."""
    if (viewer := viewer_for(person, school)) is None:
        raise CommandError(_("Nobody who may log in has the user id %(id)d.") % {"id": person})
    return viewer.acting_in(school)


def _at_least(lowest: int, text: str) -> int:
    if (number := platform_id(text)) is None or number < lowest:
        raise ValueError(text)
    return number
