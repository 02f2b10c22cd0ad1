"""Spells a record's numbers and classes as the school does, or else as the list first did."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cache

from django.utils.translation import gettext as _

from identity.actions.records import PersonKey, PersonRecord
from identity.actions.snapshot import Snapshot
from identity.models.spellings import class_key, number_key


class Spellings:
    def __init__(self, key: Callable[[str], Hashable], stored: Iterable[str]) -> None:
        self._key, self._known = key, defaultdict[Hashable, list[str]](list)
        for text in stored:
            self._known[key(text)].append(text)

    def of(self, typed: str) -> list[str]:
        """One spelling, unless the school has several and `typed` is none of them."""
        known = self._known[self._key(typed)]
        if not known:
            known.append(typed)
        return [typed] if typed in known else known


class Respeller:
    def __init__(self, snapshot: Snapshot, class_names: Iterable[str]) -> None:
        self._snapshot = snapshot
        self._numbers = Spellings(number_key, (key for key in snapshot if isinstance(key, str)))
        self._classes = Spellings(cache(class_key), class_names)

    def __call__(self, record: PersonRecord) -> tuple[PersonRecord, list[tuple[str, str]]]:
        """Also gives the attributes that are ambiguous, each with its message."""
        problems = []

        def one(attribute: str, typed: PersonKey, spellings: Spellings) -> PersonKey:
            if isinstance(typed, int):
                return typed
            found = spellings.of(typed)
            if len(found) > 1:
                message = _("“%(typed)s” could be any of these: %(names)s. Write one of them exactly.")
                problems.append((attribute, message % {"typed": typed, "names": ", ".join(sorted(found))}))
            return found[0]

        lists = {
            attribute: tuple(dict.fromkeys(one(attribute, each, spellings) for each in typed))
            for attribute, spellings in (
                ("classes", self._classes),
                ("class_teacher_of", self._classes),
                ("guardians", self._numbers),
                ("removed_guardians", self._numbers),
            )
            if (typed := getattr(record, attribute))
        }
        number = record.number
        if number and not self._corrects_own_number(record):
            number = str(one("number", number, self._numbers))
        return replace(record, number=number, **lists), problems  # type: ignore[arg-type]

    def _corrects_own_number(self, record: PersonRecord) -> bool:
        own = self._snapshot.get(record.user_id or 0)
        return bool(own and not record.from_list and self._snapshot.find(record.number or "") is own)
