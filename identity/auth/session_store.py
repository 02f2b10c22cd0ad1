"""Django's database sessions, read in one query with their person. A login writes its row once."""

from copy import deepcopy
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import VALID_KEY_CHARS
from django.contrib.sessions.base_session import AbstractBaseSession
from django.contrib.sessions.models import Session
from django.core.signing import JSONSerializer
from django.db.models import QuerySet, Subquery
from django.utils import timezone
from django.utils.crypto import get_random_string

from formcenter.backends.lru import LruCache
from formcenter.db.prepared import prepared
from identity.auth.lifetime import UNREMEMBERED_SECONDS
from identity.directory import note_person
from identity.directory.builtin import person_rows
from identity.models import Person


class _Seen(NamedTuple):
    """A session as it was last read or written. It counts only while the database holds the same."""

    user_id: int
    encoded: str
    decoded: bytes


_SEEN = LruCache[str, _Seen](10_000)


class SessionStore(db.SessionStore):
    _saved: tuple[str | None, dict[str, Any]] | None = None

    def load(self) -> dict[str, Any]:
        key, now = self.session_key or "", timezone.now()
        seen = _SEEN.get(key)
        if seen and (rows := _data_and_person(key, now, seen.user_id)) and rows[0][0] == seen.encoded:
            note_person(seen.user_id, [row[1:] for row in rows])
            return dict(JSONSerializer().loads(seen.decoded))
        for (encoded,) in _data(key, now):
            _remember(key, encoded, data := self.decode(encoded))
            return data
        return super().load()  # which also clears the invalid key

    def create_model_instance(self, data: dict[str, Any]) -> AbstractBaseSession:
        row = super().create_model_instance(data)
        _remember(row.session_key, row.session_data, data)
        return row

    def get_session_cookie_age(self) -> int:
        """Django would accept a cookie that ends with the browser for the whole two weeks."""
        return (
            UNREMEMBERED_SECONDS if self.get_expire_at_browser_close() else super().get_session_cookie_age()
        )

    def cycle_key(self) -> None:
        """The next `save` makes the new key, and so stores it together with the login."""
        data = dict(self.items())
        self.flush()
        self.update(data)

    def save(self, must_create: bool = False) -> None:
        """The middleware saves again what a view has saved in its own transaction."""
        if must_create or self._saved != (self.session_key, dict(self.items())):
            super().save(must_create)
            self._saved = self.session_key, deepcopy(dict(self.items()))

    def _get_new_session_key(self) -> str:
        """Django first asks whether it is taken, but `create` tries another anyway."""
        return get_random_string(32, VALID_KEY_CHARS)


def _remember(key: str, encoded: str, data: dict[str, Any]) -> None:
    if SESSION_KEY in data:
        _SEEN.put(key, _Seen(int(data[SESSION_KEY]), encoded, JSONSerializer().dumps(data)))


def _unexpired_data(key: str, now: datetime) -> QuerySet[Session, tuple[str]]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).values_list("session_data")


_data = prepared()(_unexpired_data)


@prepared()
def _data_and_person(key: str, now: datetime, user_id: int) -> QuerySet[Person, Any]:
    return person_rows(user_id, Subquery(_unexpired_data(key, now)))
