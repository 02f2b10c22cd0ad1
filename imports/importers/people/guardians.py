"""The guardians named in a child's row. A mistyped number must not give the child to another family."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from django.utils.translation import gettext as _

from identity.actions.records import PersonKey, PersonRecord, normalize_name
from identity.actions.snapshot import Snapshot
from identity.models.roles import Role
from identity.models.spellings import name_key, number_key
from imports.importers.base import Row
from imports.importers.people import cells
from imports.importers.people.columns import GUARDIANS, GuardianColumns, needs_user_ids
from imports.importers.people.rows import PersonRow


class Named(NamedTuple):
    columns: GuardianColumns
    key: PersonKey | None
    name: str | None


def named_in(row: Row) -> list[Named]:
    named: list[Named] = []
    for columns in GUARDIANS:
        keys = row.read(columns.numbers, cells.as_people) or ()
        names = [normalize_name(name) for name in row.read(columns.names, cells.as_names) or ()]
        if keys and len(names) in (0, len(keys)):
            named += (Named(columns, key, name) for key, name in zip_longest(keys, names))
        elif names and (keys or columns is GUARDIANS[0]):
            row.add_problem(columns.numbers, _("Give one number for each guardian who is named."))
        else:
            named += (Named(columns, None, name) for name in names)
    return named


class Families:
    """Gives the listed pupils their guardians, and a record to each guardian who is new or renamed."""

    def __init__(self, people: Sequence[PersonRow], named: Sequence[list[Named]], snapshot: Snapshot) -> None:
        self._snapshot, self._by_id = snapshot, needs_user_ids()
        self._names = {_folded(each.key): each.record.name for each in people if each.record.name}
        self.guardians: list[PersonRow] = []
        self.passed_over: list[tuple[PersonRow, Named]] = []
        """A father or mother without a number of their own, or a stranger's number without a name."""
        self.people = [
            replace(child, record=replace(child.record, guardians=tuple(self._keys(child, each)) or None))
            for child, each in zip(people, named, strict=True)
        ]

    def _keys(self, child: PersonRow, named: Sequence[Named]) -> Iterator[PersonKey]:
        taken = set()
        # Parents may share a phone. It then stays with the one who has it.
        for each in sorted(named, key=lambda each: not self._is_as_known(each)):
            key, is_optional = each.key, each.columns is not GUARDIANS[0]
            if key is None or _folded(key) in taken or (is_optional and not self._can_be_had(key, each.name)):
                self.passed_over.append((child, each))
                continue
            taken.add(_folded(key))
            if each.name and not self._is_as_known(each):
                self._add(child, key, each.name, each.columns)
            yield key

    def _can_be_had(self, key: PersonKey, name: str | None) -> bool:
        """A remark such as 已故 in a column of phone numbers must not become a guardian of several."""
        return bool(self._name_of(key) or (name and not self._by_id and any(map(str.isdigit, str(key)))))

    def _add(self, child: PersonRow, key: PersonKey, name: str, columns: GuardianColumns) -> None:
        known, own = self._snapshot.find(key), self._snapshot.find(child.key)
        # Only the child's own guardian can be renamed from here, so confirming never adds a stranger.
        is_own = known and own and known.user_id in own.state.guardians and _folded(key) not in self._names
        if (holder := self._name_of(key)) and not is_own:
            child.row.add_problem(
                columns.names, _("%(key)s belongs to “%(name)s”.") % {"key": key, "name": holder}
            )
        elif known or isinstance(key, str):
            self._names[_folded(key)] = name
            found_by = PersonRecord(key) if isinstance(key, str) else PersonRecord(user_id=key)
            record = replace(found_by, name=name, implied_role=Role.PARENT, from_list=True)
            self.guardians.append(PersonRow(child.row, record, (columns.numbers, columns.names)))

    def _name_of(self, key: PersonKey) -> str | None:
        known = self._snapshot.find(key)
        return self._names.get(_folded(key)) or (known.state.name if known else None)

    def _is_as_known(self, named: Named) -> bool:
        holder = named.key and self._name_of(named.key)
        return bool(holder and named.name and name_key(str(holder)) == name_key(named.name))


def _folded(key: PersonKey) -> PersonKey:
    return number_key(key) if isinstance(key, str) else key
