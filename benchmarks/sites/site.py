"""What this code's server and another revision's have in common, so that one call can go to both."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from urllib3 import HTTPConnectionPool

from benchmarks import survey
from benchmarks.callers import Browser
from benchmarks.process import ServeProcess
from benchmarks.sites.copies import SEEDED, copy_answers

MOST_CONNECTIONS = 1000


class Site(ABC):
    """A running server with one school."""

    def __init__(self, server: ServeProcess, database: BaseDatabaseWrapper) -> None:
        self.server, self.database = server, database
        self.pool = HTTPConnectionPool(
            "127.0.0.1", server.port, maxsize=MOST_CONNECTIONS, retries=False, timeout=600
        )
        self._surveys: dict[int, str] = {}

    @property
    @abstractmethod
    def admin(self) -> Browser:
        """A school admin with every module."""

    @abstractmethod
    def students(self, count: int) -> list[Browser]: ...

    @abstractmethod
    def fill(self, form_uuid: str, answers: int) -> None:
        """Answers to the survey's fields, by the checks and the ledger of a submit but many at a time."""

    @abstractmethod
    def catch_up(self, form_uuid: str) -> None:
        """Brings the stored counts up to date, as the worker would within a minute."""

    def publish(self, fields: Sequence[dict[str, Any]], **more: object) -> str:
        """A new form for students; gives its uuid."""
        form = {
            "code": f"f{secrets.token_hex(4)}",
            "name": "示例表单",
            "audience": ["STUDENT"],
            "groups": [{"key": "main", "title": "内容", "fields": fields}],
        }
        uuid: str = self.admin.post("admin/forms", **form | more)["formUuid"]
        self.admin.post(f"admin/forms/{uuid}/publish")
        return uuid

    def filled_survey(self, answers: int) -> str:
        """The survey with so many answers. It is filled once and shared, so a topic must add none."""
        if answers not in self._surveys:
            form = self._surveys[answers] = self.publish(survey.FIELDS, settings=self.survey_settings)
            self.fill(form, min(answers, SEEDED))
            copy_answers(self.database, form, answers)
            self.catch_up(form)
        return self._surveys[answers]

    @property
    def survey_settings(self) -> dict[str, bool]:
        return {}
