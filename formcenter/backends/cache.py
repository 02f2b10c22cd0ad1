"""Caches that act as if they were empty while Redis is down or the disk is full."""

from functools import partial
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.redis import RedisCache

from formcenter.backends.outages import OptionalService

_store = OptionalService("cache")


class FailSafeCache(BaseCache):
    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        return _store.call(partial(super().get, key, default, version), lambda: default)

    def set(self, *args: Any, **kwargs: Any) -> None:
        _store.call(partial(super().set, *args, **kwargs), lambda: None)

    def add(self, *args: Any, **kwargs: Any) -> bool:
        return _store.call(partial(super().add, *args, **kwargs), lambda: True)


class FailSafeRedisCache(FailSafeCache, RedisCache): ...


class FailSafeFileCache(FailSafeCache, FileBasedCache): ...
