from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from identity.models import AuditEntry
from identity.selectors.changes import change_text
from notifications.models import RobotKind
from web.audit.names import Names


@dataclass(frozen=True)
class Entry:
    """An audit entry, and the words for the `%(blanks)s` of its sentence."""

    row: AuditEntry
    names: Names
    most: int | None
    """How many items of a list are named. None for all."""

    @property
    def detail(self) -> dict[str, Any]:
        detail: dict[str, Any] = self.row.detail
        return detail

    @property
    def previous(self) -> dict[str, Any] | None:
        """The old values. None if there were none, or if an earlier release did not log them."""
        return self.detail.get("previous")

    def __getitem__(self, blank: str) -> object:
        row, names = self.row, self.names
        match blank:
            case "who":
                return names.person(row.operator_id) if row.operator_id else _("The system")
            case "form":
                return names.form(row.target)
            case "person":
                return names.person(row.target)
            case "people":
                return self.people(people_in(self.detail))
            case "app":
                # A removed owner is the previous one; an entry about no form has the app as its target.
                return names.app(self.detail.get("app", row.target) or self.detail["previous"])
            case "robot":
                return RobotKind(row.target).label
        return self.detail[blank]

    def people(self, user_ids: Collection[int | str]) -> str:
        return self.listed(user_ids, self.names.person)

    def person_changes(self, before: Mapping[int, str], after: Mapping[int, str]) -> Iterator[str]:
        """A line for each person whose text differs."""
        for user_id in {**after, **before}:
            old, new = before.get(user_id, _("(none)")), after.get(user_id, _("(none)"))
            if old != new:
                yield change_text(self.names.person(user_id), None if self.previous is None else old, new)

    def questions(self, keys: Collection[str]) -> str:
        return self.listed(keys, lambda key: self.names.question(self.row.target, key))

    def listed(self, items: Collection[Any], name: Callable[[Any], object] = str) -> str:
        shown = [str(name(item)) for item in islice(items, self.most)]
        text = pgettext("between the items of a list", ", ").join(shown) or _("(none)")
        if len(shown) == len(items):
            return text
        return _("%(names)s and %(count)d more") % {"names": text, "count": len(items) - len(shown)}


def people_in(detail: dict[str, Any]) -> list[int]:
    """Whom an entry about people names."""
    return list(map(int, detail["people"] if "people" in detail else [*detail["added"], *detail["changed"]]))
