"""A published lookup form with its rows, from a sheet of marks. Preview and publishing each read the file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import PurePath
from uuid import UUID

import orjson
from django.core.files import File
from django.utils.translation import gettext as _

from answers.permissions.marks import classes_for_marks, namesakes_elsewhere, pupils_for_marks
from answers.selectors.headings import MetaColumn
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import BadRequest, Conflict, InvalidInput, Problem, refuse_any
from forms_app.actions.drafting import FormOptions, create_form, require_may_create
from forms_app.actions.publishing import publish_form
from forms_app.models import Audience, Form
from forms_app.schema.drafts import Definition
from identity.directory import directory
from identity.directory.caching import request_cache
from identity.models import SchoolClass
from identity.permissions import Viewer
from identity.selectors.rosters import Member
from imports.actions.form_import import NAME_LENGTH
from imports.form_import.marks.columns import ValueColumn, cell_at, value_columns
from imports.form_import.marks.layout import MAX_COLUMNS, MAX_ROWS, Layout, marks_table
from imports.form_import.marks.rows import Picks, PupilRow, likeliest_classes, rows_of
from imports.form_import.proposal import shortened
from imports.importers.answers import AnswerImporter
from imports.importers.base import Row
from spreadsheets.reading.tables import Table
from spreadsheets.reading.worksheets import read_worksheets


@dataclass(frozen=True)
class MarksFile:
    """An uploaded sheet with the teacher's choices. Whatever she leaves open is proposed."""

    file: File
    sheet: str | None = None
    header_row: int | None = None
    classes: Sequence[UUID] = ()
    columns: Collection[str] | None = None
    pupils: Picks = field(default_factory=dict)
    name: str = ""
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    request_id: str = ""


@dataclass(frozen=True)
class Marks:
    name: str
    table: Table
    offered_classes: Sequence[SchoolClass]
    classes: Sequence[UUID]
    pupils: Sequence[Member]
    columns: Sequence[ValueColumn]
    rows: Sequence[PupilRow]


def propose_marks(viewer: Viewer, sent: MarksFile) -> Marks:
    require_may_create(viewer)
    offered = classes_for_marks(viewer, sent.classes)
    everyone = pupils_for_marks(viewer, offered)
    table = marks_table(read_worksheets(sent.file), everyone, sent.sheet, sent.header_row)
    _refuse_unfit(table)
    layout = Layout.of(table, everyone)
    classes = list(dict.fromkeys(sent.classes)) or likeliest_classes(table, layout, everyone)
    pupils = [pupil for pupil in everyone if pupil.class_id in classes]
    rows = rows_of(table, layout, pupils, sent.pupils, namesakes_elsewhere(viewer, pupils))
    columns = value_columns(table, layout, rows, pupils, sent.columns)
    name = sent.name or _title_of(table) or PurePath(sent.file.name or "").stem.strip() or _("Form")
    return Marks(shortened(name, NAME_LENGTH), table, offered, classes, pupils, columns, rows)


def publish_marks(viewer: Viewer, sent: MarksFile) -> Form:
    """Makes the form, publishes it and imports its rows, or does none of that."""
    marks = propose_marks(viewer, sent)
    refuse_any(Problem(f"pupils.{row.line.number}", row.problem) for row in marks.rows if row.problem)
    rows, columns = [row for row in marks.rows if row.user_id], [each for each in marks.columns if each.shown]
    if not rows:
        raise InvalidInput(Problem("file", _("No row of this sheet is about a pupil of the chosen classes.")))
    if not columns:
        raise InvalidInput(Problem("columns", _("Choose at least one column to show.")))
    window = {"opensAt": sent.opens_at, "closesAt": sent.closes_at}
    definition = Definition(
        code="",
        name=marks.name,
        audience=[Audience.STUDENT.value, Audience.PARENT.value],
        groups=[{"key": "main", "fields": [each.field for each in columns]}],
        settings={"lookup": True} | {name: time.isoformat() for name, time in window.items() if time},
    )
    options = FormOptions(manage=True, classes=marks.classes, request_id=_request_id(sent, definition))
    with request_cache():
        for row in rows:  # now, so that the directory is not called inside the transaction
            directory().profile(row.user_id or viewer.user_id)
        try:
            return _publish(viewer, definition, options, rows, columns)
        except Conflict as conflict:
            if conflict.reason != "code_taken":
                raise
            # On MySQL, a second copy of this request learns only now that the first has made the form.
            return _publish(viewer, definition, options, rows, columns)


@retried_on_deadlock
@writing()
def _publish(
    viewer: Viewer,
    definition: Definition,
    options: FormOptions,
    rows: Sequence[PupilRow],
    columns: Sequence[ValueColumn],
) -> Form:
    form = create_form(viewer, definition, options)
    if form.version:  # an earlier copy of this request did it all
        return form
    form = publish_form(viewer, form.uuid)
    importer, keys = AnswerImporter(viewer, form.uuid.hex), {each.field["key"]: each for each in columns}

    def imported(row: PupilRow) -> Row:
        cells = {key: cell_at(row.line, column.position) for key, column in keys.items()}
        filled = {key: cell for key, cell in cells.items() if cell is not None}
        return Row(row.line.number, filled | {MetaColumn.SUBJECT_ID: row.user_id})

    checked = importer.check(map(imported, rows), {*keys, MetaColumn.SUBJECT_ID})
    refuse_any(
        Problem(f"pupils.{row}", f"{keys[key].letter if key in keys else ''}{row}: {message}")
        for row, key, message in checked.problems
    )
    importer.write(checked.items)
    return form


def _request_id(sent: MarksFile, definition: Definition) -> str:
    """It fixes the form's uuid. A rolled-back version stays cached, so new questions need a new one."""
    content = sha256(orjson.dumps([definition.name, definition.groups])).hexdigest()
    return sent.request_id and f"marks {sent.request_id} {content}"


def _refuse_unfit(table: Table) -> None:
    if not table.lines:
        raise BadRequest("empty_sheet", _("There is no row below the header."))
    if len(table.lines) > MAX_ROWS or len(table.headings) > MAX_COLUMNS:
        message = _("A sheet of marks may have at most %(rows)d rows and %(columns)d columns.")
        raise BadRequest("too_large", message % {"rows": MAX_ROWS, "columns": MAX_COLUMNS})


def _title_of(table: Table) -> str:
    """Only a line with one cell: a fuller one may be a pupil's row, and every family sees the name."""
    titles = (line for line in table.above if len(line.filled()) == 1 and not line.hidden)
    return next((" ".join(str(line.filled()[0]).split()) for line in titles), "")
