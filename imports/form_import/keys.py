import re

STEM_LENGTH = 56
"""Leaves room for `_other` or a number."""


class Keys:
    """Makes keys from names, which may hold any character, or differ from each other by case alone."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, name: str, fallback: str) -> str:
        stem = re.sub(r"^[^A-Za-z]+", "", re.sub(r"[^A-Za-z0-9_]+", "_", name))[:STEM_LENGTH] or fallback
        key, count = stem, 1
        while key.lower() in self._taken:
            count += 1
            key = f"{stem}_{count}"
        self._taken.add(key.lower())
        return key
