"""The grade in a class's name: how classes sort, and what each may be called next year."""

import re

from django.db.models import Expression, F, Value
from django.db.models.functions import Left, Length, Replace

NUMERALS = "一二三四五六七八九"
GRADE = re.compile(
    r"(?<=^[高初])[一二12](?![0-9])"
    r"|^[一二三四五七八](?=年级|\()"
    r"|^(?:[1-578]|1[01])(?=年级)"
    r"|(?<=^Grade )(?:1[01]|[1-9])(?![0-9])"
)


def in_grade_order(column: str) -> list[Expression | F]:
    """For `order_by`. By code point, 高三 would come before 高二, and class 10 before class 2."""
    name: Expression | F = F(column)
    for digit, numeral in enumerate(NUMERALS, 1):
        name = Replace(name, Value(numeral), Value(str(digit)))
    return [Left(name, 2), Length(column), name]


def promoted(class_name: str) -> str:
    """Only a suggestion. A final year keeps its name, as does one with no grade, such as `2026级1班`."""
    return GRADE.sub(lambda grade: _next(grade[0]), class_name, count=1)


def _next(grade: str) -> str:
    return str(int(grade) + 1) if grade.isascii() else NUMERALS[NUMERALS.index(grade) + 1]
