"""Saving a school's people from a list, reading its roster and classes, and the preview of an import."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.urls import reverse

from benchmarks.bench import Bench
from benchmarks.figures import ROUNDS, Figure, interleaved, seconds
from benchmarks.importing import run_import
from formcenter.db.chunks import chunks
from identity.actions.people import save_people
from identity.actions.records import PersonRecord
from identity.directory import directory
from identity.models import School
from identity.models.roles import Role
from identity.permissions import Viewer
from identity.selectors.rosters import list_members, members
from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.xlsx import xlsx_chunks

SIZES = {"people": 5000, "listed": 30_000}

CLASS_SIZE = 40
HEADER = ["学号", "姓名", "班级", "母亲姓名", "母亲电话"]


def run(bench: Bench, people: int, listed: int) -> Iterator[Figure]:
    profile = directory().profile(bench.people(1, Role.SCHOOL_ADMIN, super_admin=True)[0].id)
    assert profile is not None
    small, *large = (
        Viewer(profile, School.objects.create(name="示例学校").id) for _each in range(1 + ROUNDS)
    )
    families, saves, listings = _families(people), [], []
    tenth = seconds(partial(save_people, small, _families(people // 10)))
    for viewer in large:
        saves.append(seconds(partial(save_people, viewer, families)))
        listings.append(1000 * seconds(partial(list_members, members(viewer.school_id))))
    whole = median(saves)
    hasher = PBKDF2PasswordHasher()
    full_hash = seconds(partial(hasher.encode, "a password", hasher.salt()))
    yield Figure(f"saving {people:,} new people with first passwords", whole, "s")
    yield Figure(
        "against hashing those passwords at full cost", people * full_hash / whole, "×", at_least=100
    )
    yield Figure("ten times the people take", whole / tenth, "×", at_most=15)
    yield Figure("saving the same list again", seconds(partial(save_people, large[0], families)), "s")
    yield Figure.of_rounds("listing them with their classes, straight after saving", listings, "ms")
    yield from _previews(bench, listed)


def _families(people: int) -> list[PersonRecord]:
    """Half are pupils, each with one parent."""
    pupil, parent = frozenset({Role.STUDENT}), frozenset({Role.PARENT})
    return [
        record
        for n in range(max(1, people // 2))
        for record in (
            PersonRecord(
                f"S{n}", name="示例生", roles=pupil, classes=(f"{n // CLASS_SIZE}班",), guardians=(f"P{n}",)
            ),
            PersonRecord(f"P{n}", name="示例家长", roles=parent),
        )
    ]


def _previews(bench: Bench, listed: int) -> Iterator[Figure]:
    """Each list has a school of its own, which holds all of it before its corrected one is previewed."""
    _preview(bench, _workbook(1), "new", 1)  # warms the worker up
    schools, new, corrected = [bench.in_new_school() for _size in range(2)], [], []
    for school, size in zip(schools, (max(listed // 10, 1), listed), strict=True):
        workbook, moved = _workbook(size), _workbook(size, shift=1)
        _open_classes(school)  # logs its admin in
        new.append(seconds(partial(_preview, school, workbook, "new", size)))
        run_import(school, "people", workbook, "start")
        corrected.append(seconds(partial(_preview, school, moved, "moved", size)))
    pages = [interleaved([partial(_open_classes, each) for each in schools], 3) for _round in range(ROUNDS)]

    ratios = (many.ms(50) / few.ms(50) for few, many in pages)
    yield Figure.of_rounds(f"the classes page with {listed:,} pupils ÷ with a tenth", ratios, "×", at_most=2)
    for what, (few, many) in (("new pupils", new), ("pupils who all change class", corrected)):
        yield Figure(f"the preview of {listed:,} {what}, each with a parent", many, "s")
        yield Figure("that ÷ the preview of a tenth", many / few, "×", at_most=12)


def _open_classes(bench: Bench) -> None:
    url = reverse("admin:identity_schoolclass_changelist")
    if (status := bench.pool.request("GET", url, headers=bench.admin.headers).status) != 200:
        raise RuntimeError(f"The classes page gave {status}")


def _workbook(size: int, shift: int = 0) -> bytes:
    def row(n: int) -> list[str]:
        return [f"G{n:08}", "示例生", f"2026级{n // CLASS_SIZE + shift + 1}班", "示例母", f"139{n:08}"]

    batches = ([list(map(row, some))] for some in chunks(range(size)))
    return b"".join(xlsx_chunks(Book([Sheet("名单", HEADER)], batches)))


def _preview(bench: Bench, workbook: bytes, section: str, count: int) -> None:
    job = run_import(bench, "people", workbook, "check")
    if {each["key"]: each["count"] for each in job["changes"]}.get(section) != count:
        raise RuntimeError(f"The check ended {job['state']}: {job['failure'] or job['problems'][:1]}")
