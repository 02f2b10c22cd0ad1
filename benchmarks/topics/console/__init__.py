"""The console's home and the forms list in a school with 300 forms, beside the same with 30."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.callers import Browser
from benchmarks.figures import Figure, interleaved
from benchmarks.topics.console.school import School

SIZES = {"few": 30, "many": 300, "pupils": 400, "calls": 30}


def run(bench: Bench, few: int, many: int, pupils: int, calls: int) -> Iterator[Figure]:
    schools = [School(bench.in_new_school(), forms, pupils) for forms in (few, many)]
    people = {
        "an admin": [school.bench.admin for school in schools],
        "a class teacher": [school.class_teacher for school in schools],
    }
    for what, opening in {"home": _home, "forms list": _forms_list}.items():
        for who, browsers in people.items():
            at_few, at_many = (
                each.ms(50) for each in interleaved([partial(opening, b) for b in browsers], calls)
            )
            yield Figure(
                f"{what}, {who}: {at_many:.1f} ms ÷ {at_few:.1f} ms", at_many / at_few, "×", at_most=2
            )


def _home(browser: Browser) -> None:
    _open(browser, "/admin/")
    _require_counts(browser.get("admin/home")["running"]["items"])


def _forms_list(browser: Browser) -> None:
    _open(browser, "/admin/forms")
    _require_counts(browser.get("admin/overview")["items"])


def _open(browser: Browser, path: str) -> None:
    if (status := browser.pool.request("GET", path, headers=browser.headers, redirect=False).status) != 200:
        raise RuntimeError(f"{path}: {status}")


def _require_counts(forms: list[dict[str, dict[str, int]]]) -> None:
    if not any(form["counts"]["answered"] for form in forms):
        raise RuntimeError("The page does not show the answers that the figures claim.")
