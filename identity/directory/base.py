from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from formcenter.errors import Unavailable
from identity.models.roles import Module


@dataclass(frozen=True)
class Profile:
    user_id: int
    name: str
    super_admin: bool
    schools: Mapping[int, str]
    """Names by id, the person's current school first."""
    roles: frozenset[tuple[int, int]]
    """Pairs of school and role."""

    def roles_in(self, school_id: int) -> frozenset[int]:
        return frozenset(role for school, role in self.roles if school == school_id)


@dataclass(frozen=True)
class Rights:
    modules: frozenset[Module] = frozenset()
    sees_all: bool = False


class DirectoryDown(Unavailable):
    def __init__(self) -> None:
        super().__init__("directory_down", _("The user directory does not answer. Try again shortly."))


class Directory(ABC):
    """Every method raises DirectoryDown rather than guess."""

    @abstractmethod
    def profile(self, user_id: int) -> Profile | None:
        """None for someone unknown or disabled. Anyone else has a row in `Person` afterwards."""

    @abstractmethod
    def rights(self, user_id: int, school_id: int) -> Rights: ...

    @abstractmethod
    def knows_app(self, app_key: str) -> bool: ...
