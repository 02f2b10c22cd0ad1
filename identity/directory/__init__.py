"""Who a person is, what they may open, and which apps exist."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from identity.directory.base import Directory, DirectoryDown, Profile, Rights
from identity.directory.builtin import BuiltIn, person_from, rows_of
from identity.directory.caching import Cached, OncePerRequest
from identity.directory.mirror import Mirrored
from identity.models import Person

__all__ = [
    "Directory",
    "DirectoryDown",
    "Profile",
    "Rights",
    "directory",
    "is_built_in",
    "mirror",
    "note_person",
    "stored_person",
]


def directory() -> Directory:
    return OncePerRequest(_chosen()() if is_built_in() else Cached(mirror()))


def stored_person(user_id: int) -> Person | None:
    """The same query gives the built-in directory's profile, which the request asks for next."""
    this_request = OncePerRequest(BuiltIn())
    person, profile = person_from(this_request.cached(f"person {user_id}", lambda: rows_of(user_id)))
    if _chosen() is BuiltIn:  # a subclass may make its own
        this_request.note_profile(user_id, profile)
    return person


def note_person(user_id: int, rows: Sequence[Any]) -> None:
    """This request has just read their `person_rows`, so `stored_person` need not."""
    OncePerRequest(BuiltIn()).cached(f"person {user_id}", lambda: rows)


def mirror() -> Mirrored:
    return Mirrored(_chosen()())


def is_built_in() -> bool:
    """Whether our own tables are the source of truth about people, rather than a mirror."""
    return issubclass(_chosen(), BuiltIn)


def _chosen() -> type[Directory]:
    chosen: type[Directory] = import_string(settings.DIRECTORY_CLASS)
    return chosen
