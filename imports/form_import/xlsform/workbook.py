"""A form from an XLSForm, the workbook that ODK and KoboToolbox keep a form in (https://xlsform.org)."""

import re
from collections.abc import Iterable, Sequence

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem
from imports.form_import.proposal import Proposal, Remarks
from imports.form_import.xlsform.choices import Choices
from imports.form_import.xlsform.field_types import require_choices_sheet
from imports.form_import.xlsform.lines import Line, read_lines
from imports.form_import.xlsform.outline import outline
from imports.form_import.xlsform.sheets import SHEETS, Sheets
from imports.form_import.xlsform.survey import Survey
from spreadsheets.reading.cells import folded


def propose_from_xlsform(sheets: Sheets, language: str = "") -> Proposal:
    remarks = Remarks()
    for title in sheets.unread:
        remarks.add(_("This sheet is not read."), title)
    lines: dict[str, list[Line]] = {name: [] for name in SHEETS}
    for name, worksheet in sheets.by_name.items():
        if len(worksheet.lines) > SHEETS[name]:
            message = _("The sheet %(sheet)s may have at most %(limit)d rows.")
            raise InvalidInput(Problem("file", message % {"sheet": worksheet.title, "limit": SHEETS[name]}))
        lines[name] = read_lines(worksheet, remarks)
    survey, listed = lines["survey"], lines["choices"] + lines["external_choices"]
    settings = next(iter(lines["settings"]), Line("settings", 0, {}, remarks))
    languages = _languages(survey + listed)
    language = _chosen_language(languages, language, settings.take("default_language"))
    for line in survey + listed:
        line.language = language
    if others := [each for each in languages if each != language]:
        message = _("A form has one language, so these are not carried over: %(languages)s")
        remarks.add(message % {"languages": ", ".join(others)})

    choices, nodes = Choices(listed), outline(survey)
    if not listed:
        require_choices_sheet(nodes)
    groups = Survey(choices).groups(nodes)
    name, code = settings.take("form_title"), settings.take("form_id")
    paged = "pages" in settings.peek("style").lower().split()
    settings.used.update(
        ["allow_choice_duplicates", *(["style"] if settings.peek("style") == "pages" else [])]
    )
    for line in [*survey, settings]:
        line.remark_on_unused()
    choices.remark_on_unused()
    order = {worksheet.title: list(SHEETS).index(each) for each, worksheet in sheets.by_name.items()}
    in_order = sorted(remarks, key=lambda each: (order.get(each.sheet, -1), each.rows[:1]))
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
