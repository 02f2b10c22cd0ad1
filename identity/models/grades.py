"""Grades in class names: reading the grade, sorting by it, and suggesting next year's name."""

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
NUMBERED = re.compile(
    r"([高初]) ?([一二三四]|[1-4](?![0-9]))"
    r"|([一二三四五六七八九](?=[0-9])|[一二三四五六七八九1-9](?=年| ?\())"
)
NAMED = re.compile(r"(?:十[一二]?|1[0-2])年级|(?:Grade|Year) [0-9]{1,2}(?![0-9])")
COHORT = re.compile(r"(?:[高初小]|高中|初中|小学)?[0-9]{2,4}[级届]")
BARE_GRADE = re.compile(r"(?:[高初] ?)?[一二三四五六七八九1-9](?:年级?组?)?")


def grade_in(class_name: str) -> str:
    """`高1(2)班` is in `高一`, and `七(2)班` in `七年级`. Empty if the name does not say."""
    if numbered := NUMBERED.match(class_name):
        year = numbered[2] or numbered[3]
        numeral = NUMERALS[int(year) - 1] if year.isascii() else year
        return f"{numbered[1]}{numeral}" if numbered[1] else f"{numeral}年级"
    return named[0] if (named := NAMED.match(class_name) or COHORT.match(class_name)) else ""


def canonical_grade(label: str) -> str:
    """One name for each grade, so that `高1年级` and `7` find the classes of `高一` and `七年级`."""
    return (BARE_GRADE.fullmatch(label) and grade_in(f"{label}年")) or label


def names_year(class_name: str) -> bool:
    """Whether the name gives the school year. `2026级1班` gives only the year of entry, `火箭班` nothing."""
    return bool(NUMBERED.match(class_name) or NAMED.match(class_name))


def in_grade_order(column: str) -> list[Expression | F]:
    """For `order_by`. By code point, 高三 would come before 高二, and class 10 before class 2."""
    name: Expression | F = F(column)
    for digit, numeral in enumerate(NUMERALS, 1):
        name = Replace(name, Value(numeral), Value(str(digit)))
    return [Left(name, 2), Length(column), name]


def grade_order(name: str) -> tuple[str, int, str]:
    """As `in_grade_order`, for `sorted`."""
    in_digits = name.translate(str.maketrans(NUMERALS, "123456789"))
    return in_digits[:2], len(name), in_digits


def place_in_school(class_name: str | None, number: str | None) -> tuple[object, ...]:
    """For `sorted`: by class, then number, with 2 before 10. Those without a class come last."""
    return not class_name, grade_order(class_name or ""), len(number or ""), number or ""


def promoted(name: str) -> str:
    """Suggests next year's name for a class or a grade. A final year keeps its name, as does `2026级1班`."""
    return GRADE.sub(lambda grade: _next(grade[0]), name, count=1)


def _next(grade: str) -> str:
    return str(int(grade) + 1) if grade.isascii() else NUMERALS[NUMERALS.index(grade) + 1]
