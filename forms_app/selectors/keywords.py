"""Finding forms, versions and dictionaries by part of their name or code, in any case."""

from django.db.models import Q


def search_text(name: str, code: str) -> str:
    """The value of a row's `search_text` column."""
    return f"{name}\n{code}".casefold()


def mentioning(keyword: str, through: str = "") -> Q:
    """The rows that a keyword finds. `through` is the lookup that leads to them, such as `versions__`."""
    return Q((f"{through}search_text__contains", keyword.strip().casefold()))
