"""Sample sheets to start from. Each can be imported as a form without changes."""

from datetime import date
from enum import StrEnum

from django.utils.translation import pgettext

from spreadsheets.writing.book import Book, Row, Sheet
from spreadsheets.writing.downloads import Download, sheet_download


class Source(StrEnum):
    TABLE = "table"
    XLSFORM = "xlsform"


def template(source: Source) -> Download:
    words = {
        "title": pgettext("sample", "Club sign-up"),
        "name": pgettext("sample", "Name"),
        "club": pgettext("sample", "Club"),
        "go": pgettext("sample", "Go"),
        "choir": pgettext("sample", "Choir"),
        "height": pgettext("sample", "Height (cm)"),
    }
    return sheet_download(words["title"], _table(words) if source == Source.TABLE else _xlsform(words))


def _table(words: dict[str, str]) -> Book:
    header = [f"{words['name']}*", words["club"], words["height"], pgettext("sample", "Date of birth")]
    rows: list[Row] = [
        [
            pgettext("sample", "Sample pupil %(number)d") % {"number": n},
            words[club],
            150 + n,
            date(2014, n, 15),
        ]
        for n, club in enumerate(["go", "choir", "go", "choir"], 1)
    ]
    return Book([Sheet(words["title"], header)], [[rows]])


def _xlsform(words: dict[str, str]) -> Book:
    sheets = [
        Sheet("survey", ["type", "name", "label", "hint", "required", "relevant", "constraint"]),
        Sheet("choices", ["list_name", "name", "label"]),
        Sheet("settings", ["form_title", "form_id"]),
    ]
    survey: list[Row] = [
        ["text", "name", words["name"], None, "yes", None, None],
        ["select_one clubs or_other", "club", words["club"], None, "yes", None, None],
        ["integer", "height", words["height"], None, None, "${club} = 'choir'", ". >= 80 and . <= 220"],
    ]
    choices: list[Row] = [["clubs", club, words[club]] for club in ("go", "choir")]
    return Book(sheets, [[survey, choices, [[words["title"], "club-sign-up"]]]])
