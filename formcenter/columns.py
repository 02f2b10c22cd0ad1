"""Model fields that behave the same on SQLite and MySQL."""

from typing import Any

import orjson
from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper


def _compared_exactly(parameters: dict[str, Any], connection: BaseDatabaseWrapper) -> dict[str, Any]:
    # MySQL's default collation ignores case and accents, and utf8mb4_bin still ignores trailing spaces.
    return parameters | {"collation": "utf8mb4_0900_bin"} if connection.vendor == "mysql" else parameters


class ExactCharField(models.CharField):
    def db_parameters(self, connection: BaseDatabaseWrapper) -> dict[str, Any]:
        return _compared_exactly(super().db_parameters(connection), connection)


class ExactTextField(models.TextField):
    def db_parameters(self, connection: BaseDatabaseWrapper) -> dict[str, Any]:
        return _compared_exactly(super().db_parameters(connection), connection)


class DocumentField(models.Field):
    """JSON stored as text: MySQL's own JSON type reorders keys and reformats numbers."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else orjson.dumps(value).decode()

    def from_db_value(self, value: str | None, expression: Any, connection: BaseDatabaseWrapper) -> Any:
        return None if value is None else orjson.loads(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)
