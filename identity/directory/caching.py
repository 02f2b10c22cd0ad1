"""Directories that spare another one from being asked the same thing again. A failure is never kept."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.conf import settings
from django.core.cache import cache

from identity.directory.base import Directory, Profile, Rights

Fact = TypeVar("Fact")

_facts_of_request: ContextVar[dict[str, Any]] = ContextVar("facts_of_request")


@contextmanager
def request_cache() -> Iterator[None]:
    token = _facts_of_request.set({})
    try:
        yield
    finally:
        _facts_of_request.reset(token)


class Remembering(Directory):
    def __init__(self, source: Directory) -> None:
        self.source = source

    @abstractmethod
    def recall(self, question: str, ask: Callable[[], Fact]) -> Fact: ...

    def profile(self, user_id: int) -> Profile | None:
        return self.recall(f"profile {user_id}", lambda: self.source.profile(user_id))

    def rights(self, user_id: int, school_id: int) -> Rights:
        return self.recall(f"rights {user_id} {school_id}", lambda: self.source.rights(user_id, school_id))

    def knows_app(self, app_key: str) -> bool:
        return self.recall(f"app {app_key}", lambda: self.source.knows_app(app_key))


class OncePerRequest(Remembering):
    def recall(self, question: str, ask: Callable[[], Fact]) -> Fact:
        facts: dict[str, Fact] = _facts_of_request.get({})
        if question not in facts:
            facts[question] = ask()
        return facts[question]


class Cached(Remembering):
    """For FORMCENTER_DIRECTORY_TTL seconds, across workers."""

    def recall(self, question: str, ask: Callable[[], Fact]) -> Fact:
        if settings.DIRECTORY_TTL <= 0:
            return ask()
        key = f"directory:{hashlib.sha256(question.encode()).hexdigest()}"
        kept: tuple[Fact] | None = cache.get(key)  # in a tuple, since "unknown" is a fact too
        if kept is None:
            kept = (ask(),)
            cache.set(key, kept, settings.DIRECTORY_TTL)
        return kept[0]
