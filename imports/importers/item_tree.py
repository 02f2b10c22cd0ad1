"""A dictionary's items while a sheet is applied to them, found by their paths or by name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from forms_app.fields.base import Spec
from forms_app.fields.types.cascade_and_matrix import SLASH, branches
from spreadsheets.reading.cells import folded

Path = tuple[str, ...]
"""The values from the first level down to an item."""

BETWEEN_LEVELS = re.compile("[>＞/／→]")


@dataclass(frozen=True)
class Change:
    """What one row says of an item."""

    path: Path
    labels: Sequence[str]
    """Of the path's last steps. Those above the item are used only where they are new."""
    disabled: bool | None


class Effect(Enum):
    ADDED = auto()
    RELABELLED = auto()
    DISABLED = auto()
    ENABLED = auto()


class ItemTree:
    def __init__(self, items: Sequence[Spec]) -> None:
        self.items: list[Any] = deepcopy(list(items))
        self.has_levels = False
        self.slashed_value = ""
        self._items: dict[Path, Any] = {}
        self._by_value = defaultdict[str, list[Path]](list)
        self._by_label = defaultdict[str, list[Path]](list)
        self._child_values: dict[tuple[Path, str], str] = {}
        for branch in branches(self.items):
            self._note(tuple(item["value"] for item in branch), branch[-1])

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, path: Path) -> bool:
        return path in self._items

    def lacks(self, path: Path) -> int:
        """How many items of the path are not there yet."""
        return sum(each not in self for each in _down_to(path))

    def name(self, path: Path) -> str:
        return " > ".join(self._items[each]["label"] for each in _down_to(path))

    def value_of(self, parent: Path, label: str) -> str | None:
        return self._child_values.get((parent, label))

    def find(self, text: str) -> list[Path]:
        """The items that a cell may mean: by a path from the first level, else by value, else by label."""
        for steps in ([text], BETWEEN_LEVELS.split(text)):
            path: Path = ()
            for step in map(str.strip, steps):
                path = (*path, step if (*path, step) in self else self.value_of(path, step) or "")
                if path not in self:
                    break
            else:
                return [path]
        return self._by_value.get(text) or self._by_label.get(folded(text), [])

    def apply(self, change: Change) -> list[Effect]:
        is_new = change.path not in self
        for path, label in zip(_down_to(change.path)[-len(change.labels) :], change.labels, strict=True):
            if path not in self:
                siblings = self._items[path[:-1]].setdefault("children", []) if path[:-1] else self.items
                siblings.append({"value": path[-1], "label": label})
                self._note(path, siblings[-1])
        item, effects = self._items[change.path], [Effect.ADDED] * is_new
        if item["label"] != change.labels[-1]:
            item["label"] = change.labels[-1]
            self._note_label(change.path)
            effects.append(Effect.RELABELLED)
        if change.disabled and not item.get("disabled"):
            item["disabled"] = True
            effects.append(Effect.DISABLED)
        elif change.disabled is False and item.get("disabled"):
            del item["disabled"]
            effects.append(Effect.ENABLED)
        return effects

    def _note(self, path: Path, item: Spec) -> None:
        self._items[path] = item
        self._by_value[path[-1]].append(path)
        self._note_label(path)
        self.has_levels |= len(path) > 1
        if SLASH in path[-1]:
            self.slashed_value = path[-1]

    def _note_label(self, path: Path) -> None:
        """An item is still found by the label that it had before the import."""
        label = self._items[path]["label"]
        self._child_values[path[:-1], label] = path[-1]
        if path not in (named := self._by_label[folded(label)]):
            named.append(path)


def _down_to(path: Path) -> list[Path]:
    return [path[:level] for level in range(1, len(path) + 1)]
