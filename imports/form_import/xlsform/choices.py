"""The choices sheet: lists of options, and the trees that `choice_filter` makes of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.search_terms import TERM_LENGTH
from imports.form_import.proposal import LABEL_LENGTH
from imports.form_import.xlsform.formulas import (
    Call,
    Column,
    Reference,
    UnsupportedFormula,
    conjuncts,
    parse_formula,
)
from imports.form_import.xlsform.labels import plain_text
from imports.form_import.xlsform.lines import Line

Options = list[dict[str, Any]]
Filter = Mapping[str, str]
"""By column of the choices sheet, the question whose answer it must equal."""


def read_filter(choice_filter: str) -> Filter:
    wanted = {}
    for part in conjuncts(parse_formula(choice_filter)):
        match part:
            case Call("=", (Column(column), Reference(name)) | (Reference(name), Column(column))):
                wanted[column] = name
            case Call("selected", (Reference(name), Column(column))):
                wanted[column] = name
            case _:
                raise UnsupportedFormula
    return wanted


class Choices:
    def __init__(self, lines: Iterable[Line]) -> None:
        self._lists: dict[str, list[Line]] = defaultdict(list)
        self._flat: dict[str, Options] = {}
        self._used: dict[Line, None] = {}
        for line in lines:
            self._lists[line.take("list_name")].append(line)

    def has(self, name: str) -> bool:
        return bool(name) and name in self._lists

    def may_branch(self, name: str) -> bool:
        return self.has(name) and len(self._lists[name]) <= MAX_OPTIONS

    def options(self, name: str) -> Options:
        if name not in self._flat:
            self._flat[name] = self._options(self._lists[name]) if self.has(name) else []
        return self._flat[name]

    def remark_on_unused(self) -> None:
        """A misspelt `list_name` makes a list of its own, and its question lacks that choice."""
        for name, lines in self._lists.items():
            for line in lines:
                if line in self._used:
                    line.remark_on_unused()
                elif "name" not in line.used:  # or `tree` has made its remark
                    message = _("Left out: no question that is carried over uses the list “%(name)s”.")
                    line.remark("list_name", message % {"name": name})

    def tree(self, levels: Sequence[tuple[str, str, Filter]]) -> Options:
        """Each level is a question's name, its list and its filter on the levels above."""
        offered: list[dict[tuple[str, ...], list[Line]]] = [defaultdict(list) for _level in levels]
        for by_answers, (_name, list_name, wanted) in zip(offered, levels, strict=True):
            for line in self._lists[list_name]:
                by_answers[tuple(map(line.peek, wanted))].append(line)
        count, reached = 0, set[Line]()

        def branches(depth: int, answers: Mapping[str, str]) -> Options:
            nonlocal count
            name, _list_name, wanted = levels[depth]
            lines = offered[depth].get(tuple(answers[each] for each in wanted.values()), [])
            if (count := count + len(lines)) > MAX_OPTIONS:
                raise UnsupportedFormula
            reached.update(lines)
            options = self._options(lines)
            for option in options if depth + 1 < len(levels) else ():
                if children := branches(depth + 1, {**answers, name: option["value"]}):
                    option["children"] = children
            return options

        tree = branches(0, {})
        for _name, list_name, wanted in levels:
            for line in self._lists[list_name]:
                line.used.update(wanted)
                if line not in reached:
                    line.remark("name", _("No answer at the level above leads to this choice."))
        return tree

    def _options(self, lines: Sequence[Line]) -> Options:
        options: dict[str, dict[str, Any]] = {}
        for line in lines:
            self._used[line] = None
            value = line.take("name")
            if not 0 < len(value) <= TERM_LENGTH:
                message = _("Left out: a choice needs a name of up to %(limit)d characters.")
                line.leave_out(message % {"limit": TERM_LENGTH}, "name")
            elif value in options:
                line.leave_out(_("Left out: an earlier choice of its list has the same name."), "name")
            else:
                options[value] = {"value": value, "label": plain_text(line, "label", LABEL_LENGTH) or value}
        return list(options.values())
