"""Items for a dictionary: new values are added, known ones get the sheet's label, and none is removed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext, pgettext_lazy

from formcenter.api.serializers import Serializer, parse
from formcenter.errors import InvalidInput
from forms_app.actions.dictionaries import change_dictionary, create_dictionary
from forms_app.fields.inputs import Code
from forms_app.fields.limits import MAX_LEVELS, MAX_OPTIONS
from forms_app.fields.options import OptionSpec
from forms_app.fields.search_terms import TERM_LENGTH
from forms_app.fields.types.cascade_and_matrix import SLASH, path_too_long, too_many_levels
from forms_app.permissions import Ability, may, require_may_change
from forms_app.selectors.dictionaries import listed_dictionaries
from identity.permissions import Viewer
from imports.importers.base import (
    FAILED_FORMULA,
    CheckResult,
    Importer,
    Row,
    Target,
    WriteResult,
    fixed_target,
)
from imports.importers.item_tree import Change, Effect, ItemTree, Path
from imports.importers.preview import Entry, Section
from spreadsheets.reading.cells import as_bool, as_text, excerpt, folded

LEVELS = [f"level{number}" for number in range(1, MAX_LEVELS + 1)]
STATES = {
    **dict.fromkeys(["停用", "已停用", "禁用", "disabled"], True),
    **dict.fromkeys(["启用", "已启用", "正常", "enabled"], False),
}
NO_PARENT = ("0", "-", "无")
"""What lists of codes give as the parent of their first level."""


class CodeSerializer(Serializer):
    target = Code()


@dataclass(frozen=True)
class ItemRow:
    row: Row
    parent: str
    steps: Sequence[tuple[str, str]]
    """From below the parent down to the item: the column's key and the label."""
    value: str
    disabled: bool | None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for _key, label in self.steps)

    @property
    def value_column(self) -> str:
        return "value" if self.value else self.steps[-1][0]


class DictionaryImporter(Importer[Change]):
    chunk_size = MAX_OPTIONS

    @staticmethod
    def is_open_to(viewer: Viewer) -> bool:
        return may(viewer, Ability.MANAGE_DICTIONARIES)

    def _open(self, viewer: Viewer, target: str) -> None:
        """If no dictionary has the code yet, the import creates one."""
        dictionaries = listed_dictionaries(viewer)
        self.code = parse(CodeSerializer, {"target": target})["target"]
        self.dictionary = known = dictionaries.filter(code=self.code).first()
        require_may_change(viewer, known.school_id if known else viewer.school_id)
        self.name = known.name if known else self.code
        self.items = known.items if known else []
        self.targets = list(_targets())

    def is_empty(self, key: str, cell: object) -> bool:
        return super().is_empty(key, cell) or bool(FAILED_FORMULA.fullmatch(str(cell)))

    def missing_columns(self, keys: Collection[str]) -> Iterator[str]:
        if set(LEVELS).isdisjoint(keys):
            yield from super().missing_columns(keys)

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[Change]:
        read = list(_item_rows(rows, keys))
        plan = _Plan(ItemTree(self.items), read, names_levels=not {"parent", *LEVELS}.isdisjoint(keys))
        plan.place_all()
        entries = plan.entries
        return CheckResult(
            list(plan.changes.values()),
            len(entries[Effect.ADDED]),
            [problem for each in read for problem in each.row.problems],
            [
                Section("newItems", _("New items"), entries[Effect.ADDED]),
                Section("relabelledItems", _("Items that get another label"), entries[Effect.RELABELLED]),
                Section("disabledItems", _("Items that will be disabled"), entries[Effect.DISABLED]),
                Section("enabledItems", _("Items that can be chosen again"), entries[Effect.ENABLED]),
            ],
        )

    def write(self, chunk: Sequence[Change]) -> WriteResult:
        tree = ItemTree(self.items)
        changed = [effects for change in chunk if (effects := tree.apply(change))]
        if self.dictionary is None:
            create_dictionary(self.viewer, self.code, self.name, tree.items)
        elif changed:
            change_dictionary(self.viewer, self.code, tree.items, revision=self.dictionary.revision)
        added = sum(Effect.ADDED in effects for effects in changed)
        return WriteResult(added=added, updated=len(changed) - added)


def _targets() -> Iterator[Target]:
    yield fixed_target(
        "label",
        pgettext_lazy("dictionary column", "Label"),
        "name|text|option|标签|选项|显示名称|显示文本|文本",
        required=True,
        hint=_("What people see."),
    )
    yield fixed_target(
        "value",
        pgettext_lazy("dictionary column", "Value"),
        "code|key|代码|编码|编号|选项值",
        hint=_("What answers store. Left empty, it is the label."),
    )
    yield fixed_target(
        "parent",
        pgettext_lazy("dictionary column", "Parent"),
        "parent code|parent value|父级|上一级|上级名称|上级选项|上级代码|上级编码|父级代码|父级编码",
        hint=_(
            "The label or value of the item above it, or a path such as Grade 1 > Class 2. "
            "Or head a column for each level with Level 1, Level 2 and so on."
        ),
    )
    yield fixed_target(
        "disabled",
        pgettext_lazy("dictionary column", "Disabled"),
        "是否停用|已停用|禁用|是否禁用",
        hint=_("Yes: it can no longer be chosen. No: it can again. Left empty, it stays as it is."),
    )
    for number, (key, numeral) in enumerate(zip(LEVELS, "一二三四五", strict=True), 1):
        stems = (f"{first}{each}级" for first in ("", "第") for each in (numeral, number))
        headings = {stem + noun for stem in stems for noun in ("", "名称", "选项", "分类")}
        label = pgettext("dictionary column", "Level %(number)d") % {"number": number}
        yield Target(key=key, label=label, spellings=[{key}, headings], in_template=False)


def _is_disabled(cell: object) -> bool:
    state = STATES.get(folded(as_text(cell)))
    return as_bool(cell) if state is None else state


def _item_rows(rows: Iterable[Row], keys: Collection[str]) -> Iterator[ItemRow]:
    columns = [key for key in LEVELS if key in keys]
    above: list[str] = []
    for row in rows:
        labels = [row.read(key, as_text) or "" for key in columns]
        while labels and not labels[-1]:
            labels.pop()
        for level, label in enumerate(labels):
            # A CSV file has a merged cell only in its first row.
            if not label and level < len(above) and labels[:level] == above[:level]:
                labels[level] = above[level]
        above = labels
        steps = list(zip(columns, labels, strict=False))
        if "label" in row.cells or not steps:
            steps.append(("label" if "label" in keys else columns[0], row.read("label", as_text) or ""))
        parent, value = (row.read(key, as_text) or "" for key in ("parent", "value"))
        yield ItemRow(row, parent, steps, value, row.read("disabled", _is_disabled))


class _Plan:
    """Tries the rows on a copy of the dictionary. A bad row gets its problems, and changes nothing."""

    def __init__(self, tree: ItemTree, rows: Sequence[ItemRow], *, names_levels: bool) -> None:
        self.tree, self.rows, self.names_levels = tree, rows, names_levels
        self.given_values = {each.labels: each.value for each in rows if not each.parent and each.value}
        self.changes: dict[Path, Change] = {}
        self.entries: dict[Effect, list[Entry]] = {effect: [] for effect in Effect}

    def place_all(self) -> None:
        """A row may come before its parent's, so it waits for another round."""
        waiting = self.rows
        for _level in range(MAX_LEVELS + 1):
            waiting = [each for each in waiting if not self._place(each)]
        for each in waiting:
            message = _("There is no item “%(cell)s” to put this under. Give that a row of its own.")
            each.row.add_problem("parent", message % excerpt(each.parent))

    def _place(self, item: ItemRow) -> bool:
        parents = self.tree.find(item.parent) if item.parent else [()]
        if not parents and item.parent not in NO_PARENT:
            return False
        if len(parents) > 1:
            message = _("Several items are called “%(cell)s”. Write its path, such as %(path)s.")
            item.row.add_problem(
                "parent", message % (excerpt(item.parent) | {"path": self.tree.name(parents[0])})
            )
            return True
        change = Change(self._path(item, parents[0] if parents else ()), item.labels, item.disabled)
        for key, message in self._problems(item, change.path):
            item.row.add_problem(key, message)
        if not item.row.problems:
            self.changes[change.path] = change
            before = self.tree.name(change.path) if change.path in self.tree else ""
            for effect in self.tree.apply(change):
                name = self.tree.name(change.path)
                is_relabelled = effect is Effect.RELABELLED
                self.entries[effect].append(
                    Entry(before, f"→ {item.labels[-1]}") if is_relabelled else Entry(name)
                )
        return True

    def _path(self, item: ItemRow, path: Path) -> Path:
        *above, own = item.labels
        for level, label in enumerate(above, 1):
            given = "" if item.parent else self.given_values.get(item.labels[:level], "")
            path = (*path, given or self._value(path, label))
        return (*path, item.value or self._value(path, own))

    def _value(self, parent: Path, label: str) -> str:
        has_levels = self.names_levels or self.tree.has_levels
        return self.tree.value_of(parent, label) or (label.replace(SLASH, "／") if has_levels else label)

    def _problems(self, item: ItemRow, path: Path) -> Iterator[tuple[str | None, str]]:
        for (key, label), value in zip(item.steps, path[-len(item.steps) :], strict=True):
            try:
                parse(OptionSpec, {"value": value, "label": label})
            except InvalidInput as invalid:
                for problem in reversed(invalid.problems):
                    yield ("value" if problem.field == "value" and item.value else key), problem.msg
        if item.row.problems:
            return
        if path in self.changes:
            yield item.value_column, _("“%(value)s” is there twice.") % {"value": excerpt(path[-1])["cell"]}
        elif len(path) > MAX_LEVELS:
            yield None, too_many_levels()
        elif len(self.tree) + self.tree.lacks(path) > MAX_OPTIONS:
            yield None, _("A dictionary holds at most %(limit)d items.") % {"limit": MAX_OPTIONS}
        elif len(path) > 1 or self.tree.has_levels:
            yield from ((item.value_column, message) for message in self._level_problems(path))

    def _level_problems(self, path: Path) -> Iterator[str]:
        if slashed := next((value for value in path if SLASH in value), self.tree.slashed_value):
            message = _("In a dictionary with levels no value can hold a slash, as “%(cell)s” does.")
            yield message % excerpt(slashed)
        elif len(SLASH.join(path)) > TERM_LENGTH:
            yield path_too_long()
        elif not self.names_levels and path not in self.tree:
            message = _("The dictionary has this as %(path)s. Add a column for its parent.")
            yield from (message % {"path": self.tree.name(at)} for at in self.tree.find(path[0]) if at[1:])
