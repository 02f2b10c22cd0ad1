"""Exports of answers. Each is checked and logged at once, but reads its rows only as the file is sent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils import timezone
from django.utils.translation import gettext as _

from answers.export.attachments import Naming, zip_chunks
from answers.export.cells import needs_items
from answers.export.columns import Column, columns_of, key_problems
from answers.export.rows import answer_book
from answers.permissions.scopes import with_visible_number
from answers.search.filters import Criteria
from answers.selectors.answers import ScopedAnswers
from answers.selectors.bulk.batches import runs_in
from answers.selectors.bulk.runs import Run, runs_of_items
from answers.selectors.headings import MetaColumn
from answers.selectors.masking import with_numbers
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import InvalidInput, Problem, refuse_any
from forms_app.models import Form
from forms_app.permissions import Ability, require, rights_on
from forms_app.schema.versions import schema_of
from forms_app.selectors.forms import FormRef, find_form
from forms_app.selectors.open_or_closed import require_ever_published
from identity.actions import audit
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from spreadsheets.writing.downloads import Download, SheetFormat, sheet_download
from spreadsheets.writing.file_names import safe_name


@dataclass(frozen=True)
class ExportRequest:
    form: FormRef
    criteria: Criteria
    columns: Sequence[str] = ()
    """Column keys, in order. Empty means the standard columns."""
    reveal: bool = False
    all_schools: bool = False


def exportable_form(viewer: Viewer, ref: FormRef) -> Form:
    require(viewer, Ability.READ)
    form = find_form(viewer.school_id, ref)
    rights_on(viewer, form).require(Ability.READ)
    require_ever_published(form)
    return form


def export_answers(
    viewer: Viewer, wanted: ExportRequest, sheet_format: SheetFormat = SheetFormat.XLSX
) -> Download:
    answers = _scoped(viewer, wanted)
    form = answers.form
    columns = _chosen(_columns(answers, wanted), wanted)
    runs = _logged_runs(answers, wanted, columns, sheet_format)
    book = answer_book(schema_of(form).name, columns, runs)
    return replace(
        sheet_download(dated_name(form), book, sheet_format), left_out=_left_out(columns, sheet_format)
    )


def export_attachments(
    viewer: Viewer,
    wanted: ExportRequest,
    folder_by: Sequence[str] = (),
    name_by: Sequence[str] = (MetaColumn.ANSWER_NO,),
) -> Download:
    answers = _scoped(viewer, wanted)
    form = answers.form
    known = _columns(answers, wanted)
    refuse_any([*key_problems(known, "folderBy", folder_by), *key_problems(known, "nameBy", name_by)])
    columns = _chosen(known, wanted)
    left_out = _left_out(columns, "zip")
    if not any(column.files for column in columns):
        message = " ".join(left_out) or _("None of these columns holds files.")
        raise InvalidInput(Problem("columns", message), reason="no_files")
    naming = Naming([known[key] for key in folder_by], [known[key] for key in name_by])
    runs = _logged_runs(answers, wanted, [*columns, *naming.folders, *naming.names], "zip")
    chunks = zip_chunks(schema_of(form).name, columns, runs, naming, left_out)
    return Download(f"{safe_name(dated_name(form))}.zip", "application/zip", chunks, left_out)


def omission(column: Column, file_format: str) -> str | None:
    """What a file of this format lacks of the column. Its cell alone would not show that."""
    if column.field is None:
        return None
    if file_format == "zip" and column.masked and column.field.holds_files:
        message = _("The files of “%(name)s” are left out: they come only with sensitive values in full.")
    elif column.masked and column.field.columns:
        message = _("The rows of “%(name)s” are left out: they come only with sensitive values in full.")
    elif file_format == SheetFormat.CSV and column.table:
        message = _("CSV has only the number of rows in “%(name)s”. Choose Excel for the rows themselves.")
    else:
        return None
    return message % {"name": column.name}


def _left_out(columns: Sequence[Column], file_format: str) -> list[str]:
    return [said for column in columns if (said := omission(column, file_format))]


def dated_name(form: Form, *more: str) -> str:
    return "-".join([schema_of(form).name, *more, f"{timezone.localdate():%Y%m%d}"])


def _columns(answers: ScopedAnswers, wanted: ExportRequest) -> dict[str, Column]:
    masked = () if wanted.reveal else answers.masked_keys
    return columns_of(answers.form, masked, across_schools=answers.covered is not None)


def _scoped(viewer: Viewer, wanted: ExportRequest) -> ScopedAnswers:
    form = exportable_form(viewer, wanted.form)
    viewer = in_all_schools(viewer, form) if wanted.all_schools else viewer
    return ScopedAnswers.for_viewer(viewer, form, Ability.READ)


def in_all_schools(viewer: Viewer, form: Form) -> Viewer:
    """The super admin may ask for all schools from any of them."""
    if rights_on(viewer, form).spans_schools:
        return viewer
    require(viewer, Ability.CROSS_SCHOOLS)
    if form.school_id != PLATFORM:
        raise InvalidInput(Problem("allSchools", _("Only a platform form has answers from several schools.")))
    return viewer.acting_in(PLATFORM)


def _chosen(known: Mapping[str, Column], wanted: ExportRequest) -> list[Column]:
    refuse_any(key_problems(known, "columns", wanted.columns))
    standard = [key for key, column in known.items() if column.standard]
    return [known[key] for key in wanted.columns or standard]


def _logged_runs(
    answers: ScopedAnswers, wanted: ExportRequest, columns: Sequence[Column], file_format: str
) -> Iterator[Run]:
    assert answers.rights
    viewer, answers = answers.rights.viewer, answers.where(wanted.criteria)
    answers = answers.revealed() if wanted.reveal else answers
    keys = list(dict.fromkeys(column.key for column in columns))
    detail = {"format": file_format, "columns": keys, **criteria_for_log(wanted.criteria)}
    log_export(viewer, answers.schools_to_log, "answers.exported", answers.form, **detail)
    if not any(map(needs_items, columns)):
        return runs_in(answers.batches())
    batches = (batch.items() for batch in answers.batches())
    if MetaColumn.SUBJECT_NUMBER in keys:
        batches = (with_numbers(batch, with_visible_number(viewer)) for batch in batches)
    return (run for batch in batches for run in runs_of_items(batch))


@retried_on_deadlock
@writing()
def log_export(viewer: Viewer, schools: Sequence[int], action: str, form: Form, **detail: object) -> None:
    audit.record_in_each(schools, viewer.user_id, action, form.uuid.hex, **detail)


def criteria_for_log(criteria: Criteria) -> dict[str, object]:
    """Describes the filters for the audit log, which must hold no values."""
    return {"filteredBy": [each.field for each in criteria.filters], "status": criteria.status}
