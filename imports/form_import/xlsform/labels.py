"""Labels and hints, which are Markdown in an XLSForm and plain text in a form."""

import re
from typing import Any

from django.utils.translation import gettext as _

from imports.form_import.proposal import LABEL_LENGTH, shortened
from imports.form_import.xlsform.lines import Line

HELP_LENGTH = 5_000
TAG = re.compile(r"(?i)</?(?:span|font|b|i|u|em|strong|small|sub|sup|p|div|h[1-6])(?:\s[^<>]*)?>")
EMPHASIS = re.compile(r"(?<![A-Za-z0-9*_\\])(\*\*?|__?)(?![\s*_])([^*_\n]+)(?<!\s)\1(?![A-Za-z0-9*_])")
LINK = re.compile(r"\[([^\[\]]+)\]\((https?://[^\s()]+)\)")


def plain_text(line: Line, column: str, limit: int = HELP_LENGTH) -> str:
    written = line.take_text(column)
    text = re.sub(r"(?i)<br ?/?>", "\n", written[: 2 * HELP_LENGTH])
    text = re.sub(r"(?m)^#{1,6} +", "", LINK.sub(r"\1 (\2)", EMPHASIS.sub(r"\2", TAG.sub("", text)))).strip()
    if text != written[: 2 * HELP_LENGTH]:
        line.remark(column, _("The text is kept, but not its styling."))
    if "${" in text:
        line.remark(column, _("An answer cannot be quoted in a text, so ${…} stays as it is written."))
    if len(text) > limit:
        line.remark(column, _("Cut to %(limit)d characters.") % {"limit": limit})
    return shortened(text, limit)


def label_and_help(line: Line) -> dict[str, Any]:
    """A label that is too long continues in the help text."""
    label, hint = plain_text(line, "label"), plain_text(line, "hint")
    if not label:
        label, hint = hint or line.peek("name") or _("Row %(number)d") % {"number": line.number}, ""
    if len(label) > LABEL_LENGTH:
        first, _newline, rest = label.partition("\n")
        label, rest = (first, rest) if len(first) <= LABEL_LENGTH else (shortened(first, 80), label)
        hint = shortened(f"{rest}\n{hint}".strip(), HELP_LENGTH)
    return {"label": label} | ({"help": hint} if hint else {})
