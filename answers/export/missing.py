"""The list of who has not answered."""

from itertools import chain
from uuid import UUID

from django.utils.translation import pgettext

from answers.export.downloads import dated_name, exportable_form, in_all_schools, log_export
from answers.reports.progress import missing_people
from answers.selectors.headings import MetaColumn
from answers.selectors.missing_people import Collection, missing_schools
from answers.submission.active_answers import SchoolState
from forms_app.models import Form
from forms_app.permissions import Ability, schools_covered, viewer_in
from forms_app.schema.periods import period_named
from forms_app.schema.settings import settings_of
from forms_app.selectors.forms import FormRef
from identity.permissions import Viewer
from identity.selectors.names import school_names
from spreadsheets.writing.book import Batch, Book, Sheet
from spreadsheets.writing.downloads import Download, SheetFormat, sheet_download


def export_missing(
    viewer: Viewer,
    form: FormRef,
    sheet_format: SheetFormat,
    period: str | None = None,
    class_id: UUID | None = None,
    all_schools: bool = False,
) -> Download:
    found = exportable_form(viewer, form)
    period = period_named(settings_of(found), period).key
    viewer = in_all_schools(viewer, found) if all_schools else viewer
    if settings_of(found).per_school:
        return _export_schools(viewer, found, sheet_format)
    schools = school_names(schools_covered(viewer, found) or ())
    viewers = [viewer_in(viewer, school_id) for school_id in schools] or [viewer]

    def of_school(viewer: Viewer) -> Batch:
        people = missing_people(viewer, found, period, class_id).listed()
        school = (schools.get(viewer.school_id), viewer.school_id) if schools else ()
        return [[(each.class_name, each.number, each.name, each.user_id, *school) for each in people]]

    header = [
        pgettext("column", "Class"),
        pgettext("column", "Student or staff no."),
        pgettext("column", "Name"),
        pgettext("column", "User ID"),
        *([MetaColumn.SCHOOL.heading, MetaColumn.SCHOOL_ID.heading] if schools else []),
    ]
    # The first school is read at once, so that any refusal comes before the first byte.
    batches = chain([of_school(viewers[0])], map(of_school, viewers[1:]))
    log_export(
        viewer,
        [each.school_id for each in viewers],
        "missing.exported",
        found,
        format=sheet_format,
        period=period,
    )
    is_lookup = settings_of(found).lookup
    state = pgettext("export", "Not looked at") if is_lookup else pgettext("export", "Not answered")
    title = " ".join(filter(None, [state, period]))
    return sheet_download(dated_name(found, title), Book([Sheet(title, header)], batches), sheet_format)


def _export_schools(viewer: Viewer, form: Form, sheet_format: SheetFormat) -> Download:
    title = pgettext("export", "Not answered")
    states = {
        SchoolState.MISSING: pgettext("school", "Not answered"),
        SchoolState.RETURNED: pgettext("request", "Returned"),
    }
    schools = missing_schools(Collection.for_viewer(viewer, form, Ability.READ))
    rows: Batch = [[(each.name, each.id, states[each.state]) for each in schools]]
    log_export(viewer, [viewer.school_id], "missing.exported", form, format=sheet_format, period="")
    header = [MetaColumn.SCHOOL.heading, MetaColumn.SCHOOL_ID.heading, MetaColumn.STATUS.heading]
    return sheet_download(dated_name(form, title), Book([Sheet(title, header)], [rows]), sheet_format)
