"""The survey sheet as a tree: each `begin` holds the rows up to its `end`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem, refuse_any
from imports.form_import.xlsform.lines import Line

MAX_DEPTH = 20
TYPE = re.compile(
    r"(?P<kind>(?:begin|end)[ _]\w+|select[ _](?:one|multiple)(?:[ _]from[ _]file|_external)?"
    r"|select all that apply|\S+)(?: from)?(?: (?!or[ _])(?P<list>\S+))?"
    r"(?P<other> or[ _](?:specify )?other)?",
    re.IGNORECASE,
)
ALIASES = {
    "select1": "select_one",
    "select_one_external": "select_one",
    "select_all_that_apply": "select_multiple",
    "int": "integer",
    "string": "text",
    "photo": "image",
    "trigger": "acknowledge",
}


@dataclass(eq=False)
class Node:
    line: Line
    kind: str
    list_name: str = ""
    or_other: bool = False
    children: list["Node"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.line.peek("name")

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leave_out(self, message: str, column: str = "type") -> None:
        for node in self.walk():
            node.line.leave_out(message, column)


def outline(lines: Iterable[Line]) -> list[Node]:
    """Refuses a `begin` or `end` without its partner, because it is unclear which rows it should hold."""
    top: list[Node] = []
    opened: list[Node] = []
    for line in lines:
        if line.take_flag("disabled") or not line.peek("type"):
            line.leave_out(_("Left out: the row is disabled, or has no type."))
            continue
        node = node_of(line)
        if node.kind.startswith("end_"):
            if not opened or opened.pop().kind != node.kind.replace("end", "begin", 1):
                raise InvalidInput(problem_at(line, _("This ends something that has not begun.")))
            line.used.update(heading.name for heading in line.cells)
            continue
        (opened[-1].children if opened else top).append(node)
        if node.kind.startswith("begin_"):
            opened.append(node)
        if len(opened) > MAX_DEPTH:
            message = _("Groups may be nested at most %(limit)d levels deep.")
            raise InvalidInput(problem_at(line, message % {"limit": MAX_DEPTH}))
    refuse_any(problem_at(node.line, _("This begins here, but never ends.")) for node in opened)
    return top


def node_of(line: Line) -> Node:
    line.take("name")
    written = " ".join(line.take("type").split()).partition(" over ")[0]  # `begin loop over a_list`
    if not (found := TYPE.fullmatch(written)):
        return Node(line, written)
    kind = found["kind"].lower().replace(" ", "_")
    return Node(line, ALIASES.get(kind, kind), found["list"] or "", bool(found["other"]))


def problem_at(line: Line, message: str) -> Problem:
    place = _("Sheet %(sheet)s, row %(row)d: %(cause)s")
    return Problem("file", place % {"sheet": line.sheet, "row": line.number, "cause": message})
