"""Selects that each filter the next, as one cascade field."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils.translation import gettext as _

from forms_app.fields.limits import MAX_LEVELS
from forms_app.fields.types.cascade_and_matrix import SLASH
from imports.form_import.keys import Keys
from imports.form_import.proposal import LABEL_LENGTH, shortened
from imports.form_import.xlsform.choices import Choices, Filter, read_filter
from imports.form_import.xlsform.formulas import Call, Reference, UnsupportedFormula, parse_formula
from imports.form_import.xlsform.labels import plain_text
from imports.form_import.xlsform.outline import Node
from imports.form_import.xlsform.questions import Question, common_settings, field_problem


def cascade_of(nodes: Sequence[Node], choices: Choices, keys: Keys) -> tuple[Question, int] | None:
    """The cascade that starts at the first node, if there is one, and how many nodes it replaces."""
    selects = list(takewhile(lambda node: _is_plain_select(node, choices), nodes[:MAX_LEVELS]))
    if not selects or selects[0].line.peek("choice_filter"):
        return None
    levels: list[tuple[str, str, Filter]] = [(selects[0].name, selects[0].list_name, {})]
    for node in selects[1:]:
        if not (wanted := _filter_on(node, selects[: len(levels)])):
            break
        levels.append((node.name, node.list_name, wanted))
    if len(levels) == 1:
        return None
    try:
        settings = {"type": "cascade", "options": choices.tree(levels)}
    except UnsupportedFormula:
        return None
    if field_problem({"key": "trial", "label": SLASH} | settings):
        return None
    first, *below = selects[: len(levels)]
    spec = common_settings(first, keys) | settings
    for node in below:
        spec["label"] = shortened(
            f"{spec['label']} / {plain_text(node.line, 'label') or node.name}", LABEL_LENGTH
        )
        node.line.take_flag("required")
        node.line.take("relevant")
        message = _("Became a level of the cascade “%(key)s”, which is answered down to its last level.")
        node.line.remark("choice_filter", message % {"key": spec["key"]})
    return Question(first.line, first.name, spec, first.line.take("relevant")), len(levels)


def _is_plain_select(node: Node, choices: Choices) -> bool:
    return node.kind == "select_one" and choices.may_branch(node.list_name) and not node.or_other


def _filter_on(node: Node, above: Sequence[Node]) -> Filter | None:
    """The node's filter, if it uses only the answers above and the node is asked whenever they are."""
    names, relevant = [each.name for each in above], node.line.peek("relevant")
    try:
        wanted = read_filter(node.line.peek("choice_filter"))
        follows = relevant in ("", above[0].line.peek("relevant")) or (
            parse_formula(relevant) == Call("!=", (Reference(names[-1]), ""))
        )
    except UnsupportedFormula:
        return None
    return wanted if follows and names[-1] in wanted.values() and set(wanted.values()) <= set(names) else None
