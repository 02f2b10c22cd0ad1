"""A form from an XLSForm, the workbook that ODK and KoboToolbox keep a form in (https://xlsform.org)."""

import re
from collections.abc import Iterable, Sequence

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem
from imports.form_import.proposal import Proposal, Remarks
from imports.form_import.xlsform.choices import Choices
from imports.form_import.xlsform.lines import Heading, Line, read_lines
from imports.form_import.xlsform.outline import outline
from imports.form_import.xlsform.survey import Survey
from spreadsheets.reading.cells import folded
from spreadsheets.reading.limits import HEADER_WITHIN
from spreadsheets.reading.worksheets import Worksheet

SHEETS = {"survey": 3_000, "choices": 20_000, "external_choices": 20_000, "settings": 100}
"""The sheets that are read, with the row limit of each."""


def is_xlsform(worksheets: Sequence[Worksheet]) -> bool:
    """Checks the columns too, because a table of answers may well be on a sheet called Survey."""
    return any(
        {"type", "name"} <= {Heading.read(cell).name for cell in line.cells}
        for worksheet in worksheets
        if folded(worksheet.title) == "survey"
        for line in worksheet.lines[:HEADER_WITHIN]
    )


def propose_from_xlsform(worksheets: Sequence[Worksheet], language: str = "") -> Proposal:
    remarks = Remarks()
    lines: dict[str, list[Line]] = {name: [] for name in SHEETS}
    for worksheet in worksheets:
        if folded(worksheet.title) not in lines:
            remarks.add(_("This sheet is not read."), worksheet.title)
        elif len(worksheet.lines) > (limit := SHEETS[folded(worksheet.title)]):
            message = _("The sheet %(sheet)s may have at most %(limit)d rows.")
            raise InvalidInput(Problem("file", message % {"sheet": worksheet.title, "limit": limit}))
        else:
            lines[folded(worksheet.title)] = read_lines(worksheet, remarks)
    survey, listed = lines["survey"], lines["choices"] + lines["external_choices"]
    settings = next(iter(lines["settings"]), Line("settings", 0, {}, remarks))
    languages = _languages(survey + listed)
    language = _chosen_language(languages, language, settings.take("default_language"))
    for line in survey + listed:
        line.language = language
    if others := [each for each in languages if each != language]:
        message = _("A form has one language, so these are not carried over: %(languages)s")
        remarks.add(message % {"languages": ", ".join(others)})

    choices = Choices(listed)
    groups = Survey(choices).groups(outline(survey))
    name, code = settings.take("form_title"), settings.take("form_id")
    paged = "pages" in settings.peek("style").lower().split()
    settings.used.update(
        ["allow_choice_duplicates", *(["style"] if settings.peek("style") == "pages" else [])]
    )
    for line in [*survey, *choices.used, settings]:
        line.remark_on_unused()
    in_order = sorted(remarks, key=lambda each: (_sheet_order(each.sheet), each.rows[:1]))
    form_settings = {"paged": True} if paged else {}
    return Proposal(
        groups=groups,
        remarks=in_order,
        name=name,
        code=code,
        settings=form_settings,
        languages=languages,
        language=language,
    )


def _sheet_order(sheet: str) -> int:
    return list(SHEETS).index(folded(sheet)) if folded(sheet) in SHEETS else -1


def _languages(lines: Iterable[Line]) -> list[str]:
    """Labels that name no language are in the one that XLSForm calls `default`."""
    found = {
        each.language or "default": None for line in lines for each in line.cells if each.name == "label"
    }
    return [] if list(found) == ["default"] else list(found)


def _chosen_language(languages: Sequence[str], asked: str, default: str) -> str:
    """The one asked for; else the reader's own, the form's default, or the first."""
    own = (get_language() or "").partition("-")[0]
    for wanted in [asked] if asked else [own, default]:
        for language in languages:
            if wanted and folded(wanted) in _language_names(language):
                return language
    if asked:
        message = _("The form has no such language. It has: %(languages)s")
        raise InvalidInput(Problem("language", message % {"languages": ", ".join(languages) or "default"}))
    return next(iter(languages), "")


def _language_names(language: str) -> set[str]:
    """`简体中文 (zh-Hans)` goes by that, by its name, and by `zh-Hans` or `zh`."""
    name, _bracket, tag = folded(language).removesuffix(")").partition("(")
    return {folded(language), name, tag, re.split("[-_]", tag)[0]}
