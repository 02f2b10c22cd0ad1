from typing import TypeVar

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from identity.models.roles import PLATFORM

Row = TypeVar("Row", bound=Model)


def as_seen_from(school_id: int, rows: QuerySet[Row], code_column: str) -> QuerySet[Row]:
    """The school's rows, and those of the platform whose code the school has not used."""
    shadowed = Exists(rows.filter(school_id=school_id, **{code_column: OuterRef(code_column)}))
    return rows.filter(Q(school_id=school_id) | Q(~shadowed, school_id=PLATFORM))
