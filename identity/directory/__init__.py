"""Who a person is, what they may open, and which apps exist."""

from django.conf import settings
from django.utils.module_loading import import_string

from identity.directory.base import Directory, DirectoryDown, Profile, Rights
from identity.directory.builtin import BuiltIn
from identity.directory.caching import Cached, OncePerRequest
from identity.directory.mirror import Mirrored

__all__ = ["Directory", "DirectoryDown", "Profile", "Rights", "directory", "is_built_in", "mirror"]


def directory() -> Directory:
    return OncePerRequest(_chosen()() if is_built_in() else Cached(mirror()))


def mirror() -> Mirrored:
    return Mirrored(_chosen()())


def is_built_in() -> bool:
    """Whether our own tables are the source of truth about people, rather than a mirror."""
    return issubclass(_chosen(), BuiltIn)


def _chosen() -> type[Directory]:
    chosen: type[Directory] = import_string(settings.DIRECTORY_CLASS)
    return chosen
