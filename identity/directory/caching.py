"""Directories that cache the results of another directory. A failure is never cached."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.conf import settings
from django.core.cache import cache

from identity.directory.base import Directory, Profile, Rights

Result = TypeVar("Result")

_request_cache: ContextVar[dict[str, Any]] = ContextVar("request_cache")


@contextmanager
def request_cache(*, fresh: bool = False) -> Iterator[None]:
    """An inner block shares the outer one's, unless it must be `fresh`."""
    token = _request_cache.set({} if fresh else _request_cache.get({}))
    try:
        yield
    finally:
        _request_cache.reset(token)


class CachingDirectory(Directory):
    def __init__(self, source: Directory) -> None:
        self.source = source

    @abstractmethod
    def cached(self, name: str, fetch: Callable[[], Result]) -> Result: ...

    def profile(self, user_id: int) -> Profile | None:
        return self.cached(f"profile {user_id}", lambda: self.source.profile(user_id))

    def rights(self, user_id: int, school_id: int) -> Rights:
        return self.cached(f"rights {user_id} {school_id}", lambda: self.source.rights(user_id, school_id))

    def knows_app(self, app_key: str) -> bool:
        return self.cached(f"app {app_key}", lambda: self.source.knows_app(app_key))


class OncePerRequest(CachingDirectory):
    def note_profile(self, user_id: int, profile: Profile | None) -> None:
        """One that this request has read from the source in another way."""
        self.cached(f"profile {user_id}", lambda: profile)

    def cached(self, name: str, fetch: Callable[[], Result]) -> Result:
        results: dict[str, Result] = _request_cache.get({})
        if name not in results:
            results[name] = fetch()
        return results[name]


class Cached(CachingDirectory):
    """Caches for FORMCENTER_DIRECTORY_TTL seconds, across workers."""

    def cached(self, name: str, fetch: Callable[[], Result]) -> Result:
        if settings.DIRECTORY_TTL <= 0:
            return fetch()
        # Results are pickled, so the number goes up when one of their classes moves or changes.
        key = f"directory:2:{hashlib.sha256(name.encode()).hexdigest()}"
        stored: tuple[Result] | None = cache.get(key)  # in a tuple, since None is a result too
        if stored is None:
            stored = (fetch(),)
            cache.set(key, stored, settings.DIRECTORY_TTL)
        return stored[0]
