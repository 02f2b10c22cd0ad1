"""Items for a dictionary: new values are added, known ones get the sheet's label, and none is removed."""

from collections.abc import Collection, Iterable, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from formcenter.api.serializers import Serializer, parse
from formcenter.errors import InvalidInput
from forms_app.actions.dictionaries import change_dictionary, create_dictionary
from forms_app.fields.base import Spec
from forms_app.fields.inputs import Code
from forms_app.fields.limits import MAX_OPTIONS
from forms_app.fields.options import OptionSpec
from forms_app.permissions import Ability, may, require_may_change
from forms_app.selectors.dictionaries import listed_dictionaries
from identity.permissions import Viewer
from imports.importers.base import (
    FAILED_FORMULA,
    CheckResult,
    Importer,
    Row,
    RowProblem,
    WriteResult,
    fixed_target,
)
from spreadsheets.reading.cells import as_text, excerpt


class CodeSerializer(Serializer):
    target = Code()


class DictionaryImporter(Importer[Spec]):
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
        self.labels: dict[str, str] = {item["value"]: item["label"] for item in known.items} if known else {}
        self.targets = [
            fixed_target(
                "label",
                pgettext_lazy("dictionary column", "Label"),
                "name|text|option|标签|选项|显示名称|显示文本|文本",
                required=True,
                hint=_("What people see."),
            ),
            fixed_target(
                "value",
                pgettext_lazy("dictionary column", "Value"),
                "code|key|代码|编码|编号|选项值",
                hint=_("What answers store. Left empty, it is the label."),
            ),
        ]

    def is_empty(self, key: str, cell: object) -> bool:
        return super().is_empty(key, cell) or bool(FAILED_FORMULA.fullmatch(str(cell)))

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[Spec]:
        values_by_label = {label: value for value, label in self.labels.items()}
        items: dict[str, Spec] = {}
        problems: list[RowProblem] = []
        room = MAX_OPTIONS - len(self.labels)
        for row in rows:
            label = row.read("label", as_text) or ""
            value = row.read("value", as_text) or values_by_label.get(label, label)
            value_column = "value" if "value" in row.cells else "label"
            try:
                item = parse(OptionSpec, {"value": value, "label": label})
            except InvalidInput as invalid:
                for problem in reversed(invalid.problems):
                    row.add_problem("label" if problem.field == "label" else value_column, problem.msg)
            if value in items:
                row.add_problem(
                    value_column, _("“%(value)s” is there twice.") % {"value": excerpt(value)["cell"]}
                )
            elif value not in self.labels and room <= 0:
                row.add_problem(
                    None, _("A dictionary holds at most %(limit)d items.") % {"limit": MAX_OPTIONS}
                )
            if not row.problems:
                items[value] = item
                room -= value not in self.labels
            problems += row.problems
        return CheckResult(list(items.values()), len(items.keys() - self.labels.keys()), problems)

    def write(self, chunk: Sequence[Spec]) -> WriteResult:
        labels = self.labels | {item["value"]: item["label"] for item in chunk}
        items = [{"value": value, "label": label} for value, label in labels.items()]
        if self.dictionary is None:
            create_dictionary(self.viewer, self.code, self.name, items)
        elif labels != self.labels:
            change_dictionary(self.viewer, self.code, items, revision=self.dictionary.revision)
        relabelled = sum(labels[value] != label for value, label in self.labels.items())
        return WriteResult(added=len(labels) - len(self.labels), updated=relabelled)
