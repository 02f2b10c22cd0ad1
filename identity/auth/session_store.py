"""Django's database sessions, read by a prepared query."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from formcenter.db.prepared import prepared


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in _session(self.session_key or ""):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()  # which also clears the invalid key


@prepared()
def _session(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)
