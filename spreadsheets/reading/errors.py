"""The refusals of a file that cannot be read."""

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from formcenter.errors import BadRequest, TooLarge
from spreadsheets.reading import limits


def not_a_sheet() -> BadRequest:
    message = _(
        "This file is not a sheet, or it is damaged or has a password. "
        "Open it in Excel or WPS, and save it as .xlsx or as CSV in UTF-8."
    )
    return BadRequest("not_a_sheet", message)


def unread_format(name: str) -> BadRequest:
    message = _(
        "This file is in the format %(format)s, whatever its name says. "
        "Open it in Excel or WPS, and save it as .xlsx."
    )
    return BadRequest("not_a_sheet", message % {"format": name})


def no_table() -> BadRequest:
    message = _(
        "This file is a web page or XML with no table in it. Open it in Excel or WPS, and save it as .xlsx."
    )
    return BadRequest("not_a_sheet", message)


def encrypted() -> BadRequest:
    return BadRequest("encrypted_sheet", _("This workbook has a password. Save a copy without one."))


def empty() -> BadRequest:
    return BadRequest("empty_sheet", _("This file has nothing in it."))


def file_too_large() -> TooLarge:
    message = _("A sheet's file may have %(packed)d MB, and %(unpacked)d MB when unpacked. Split it.")
    sizes = {"packed": limits.MAX_FILE_SIZE // limits.MB, "unpacked": limits.MAX_UNPACKED_SIZE // limits.MB}
    return TooLarge("sheet_too_large", message % sizes)


def too_many_cells(corner: tuple[int, int] | None = None) -> TooLarge:
    """`corner` is the last row and column, where they are known."""
    message = _(
        "A file may have %(rows)d rows, %(columns)d columns and %(cells)d cells. "
        "Split it, or delete any stray cell far from the table."
    ) % {"rows": limits.MAX_ROWS, "columns": limits.MAX_COLUMNS, "cells": limits.MAX_CELLS}
    if corner:
        row, column = corner
        place = f"{get_column_letter(min(column, 18_278))}{row}"
        message = _("This sheet reaches cell %(place)s. %(limits)s") % {"place": place, "limits": message}
    return TooLarge("sheet_too_large", message)
