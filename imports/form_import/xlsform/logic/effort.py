from django.utils.translation import gettext as _

from imports.form_import.xlsform.formulas import MAX_LENGTH, Formula, UnsupportedFormula, parse_formula

MAX_EFFORT = 300_000
"""Characters that are read or checked, and steps of translating: ten times what a form can hold."""


class Effort:
    """Bounds the work on one survey's formulas. A short one may name calculations that are long."""

    def __init__(self) -> None:
        self._left = MAX_EFFORT
        self._parsed: dict[str, Formula] = {}

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise UnsupportedFormula(_("The survey has more formulas than can be read."))

    def parse(self, text: str) -> Formula:
        if text not in self._parsed:
            self.spend(min(len(text), MAX_LENGTH))
            self._parsed[text] = parse_formula(text)
        return self._parsed[text]
