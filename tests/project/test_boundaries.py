"""Rules about which module may do what, read from the source."""

import ast
from functools import cache
from pathlib import Path

import pytest
from django.apps import apps

from answers.models import Answer, AnswerEvent, AnswerFile, IndexEntry
from benchmarks.process import ROOT
from formcenter import errors

# Backfill and erasing read values only to index or remove them, and hand none on.
# The tallies give counts to the scoped query.
SCOPED_QUERY = {
    f"answers/selectors/{name}.py" for name in ("answers", "detail", "own", "paging", "idempotency", "review")
}
SCOPED_QUERY |= {f"answers/selectors/bulk/{name}.py" for name in ("batches", "compared")}
STORAGE = {f"answers/storage/{name}.py" for name in ("ledger", "backfill", "counts", "rerouting")}
STORAGE |= {"answers/storage/bitmaps/blocks.py"}
KEEPERS = SCOPED_QUERY | STORAGE | {"answers/actions/erasure.py"}
QUERIED_BY = {
    # It tells the ledger who has answered, and loads no values.
    Answer: KEEPERS | {"answers/submission/active_answers.py"},
    AnswerFile: KEEPERS,
    # These are given an answer or a queryset by the scoped query.
    AnswerEvent: KEEPERS
    | {"answers/selectors/history.py", "answers/permissions/changing.py", "answers/models/review.py"},
    IndexEntry: KEEPERS
    | {"answers/search/plans.py", "answers/storage/combinations.py"}
    # It tells the ledger whether a value is taken, and loads none.
    | {"answers/submission/unique_values.py"},
}
MANAGERS = {"objects", "_default_manager", "_base_manager"}
SHORTCUTS = {"get_object_or_404", "get_list_or_404", "QuerySet", "get_model"}


@cache
def modules():
    folders = [Path(app.path) for app in apps.get_app_configs() if Path(app.path).parent == ROOT]
    folders.append(ROOT / "spreadsheets")
    files = (file for folder in folders for file in folder.rglob("*.py") if "migrations" not in file.parts)
    return {str(file.relative_to(ROOT)): ast.parse(file.read_text()) for file in files}


def last_name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "value", None)


def queries(tree, model):
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.alias) and node.name == model)
    names = {model} | {node.asname for node in imports if node.asname}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr in MANAGERS and last_name(node.value) in names:
            return True
        is_shortcut = isinstance(node, ast.Call) and last_name(node.func) in SHORTCUTS
        if is_shortcut and names & set(map(last_name, node.args)):
            return True
    return False


@pytest.mark.parametrize("model", QUERIED_BY)
def test_only_the_scoped_query_and_the_ledger_query_answers(model):
    querying = {name for name, tree in modules().items() if queries(tree, model.__name__)}

    assert querying & KEEPERS
    assert querying - QUERIED_BY[model] == set()


@pytest.mark.parametrize(
    "source",
    [
        "Answer.objects.all()",
        "models.Answer._default_manager.all()",
        "from answers.models import Answer as Row\nRow.objects.all()",
        "get_object_or_404(Answer, uuid=uuid)",
        "apps.get_model('answers', 'Answer')",
    ],
)
def test_a_query_is_noticed_however_it_is_spelt(source):
    assert queries(ast.parse(source), "Answer")


@pytest.mark.parametrize("model", [Answer, AnswerEvent, IndexEntry])
def test_no_other_model_leads_back_to_answers(model):
    assert [key.name for key in model._meta.fields if key.is_relation and not key.remote_field.hidden] == []


def test_no_raw_sql_names_a_table_of_answers():
    tables = [model._meta.db_table for model in QUERIED_BY]

    assert [
        name
        for name, tree in modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and any(table in str(node.value) for table in tables)
    ] == []


def test_no_refusal_has_a_message_that_escapes_translation():
    kinds = {name for name, kind in vars(errors).items() if isinstance(kind, type)} - {"InvalidInput"}

    assert [
        f"{name}:{node.lineno}"
        for name, tree in modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and last_name(node.func) in kinds
        for message in node.args[1:2]
        if isinstance(message, ast.Constant)
    ] == []


def test_only_the_scoped_query_reads_the_tallies():
    def naming(word):
        imports = ((name, node) for name, tree in modules().items() for node in ast.walk(tree))
        return {name for name, node in imports if word in (getattr(node, "name", None), last_name(node))}

    for reader in ("tallied", "tallied_by_class"):
        assert naming(reader) == {"answers/storage/counts.py", "answers/selectors/answers.py"}
    assert naming("find_matches") == {"answers/storage/bitmaps/matches.py", "answers/selectors/answers.py"}
