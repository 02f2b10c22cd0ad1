"""The answers of one print run, in the order in which their pages are handed out."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from answers.export.downloads import criteria_for_log, exportable_form, log_export
from answers.models.items import Item, with_people
from answers.search.filters import Criteria
from answers.selectors.answers import ScopedAnswers
from answers.selectors.masking import with_pupil_numbers, with_school_names
from formcenter.errors import BadRequest, NotFound
from forms_app.permissions import Ability
from forms_app.selectors.forms import FormRef
from identity.models.grades import place_in_school
from identity.permissions import Viewer

MAX_PRINTED = 1000


def answers_to_print(
    viewer: Viewer, form: FormRef, criteria: Criteria, reveal: bool, answer_ids: Sequence[UUID] | None = None
) -> list[Item]:
    """The answers with these ids, or else all that match. It is logged as an export is."""
    answers = ScopedAnswers.for_viewer(viewer, exportable_form(viewer, form), Ability.READ).where(criteria)
    if reveal and answers.masked_keys:
        answers = answers.needing(Ability.REVEAL)  # to count in that scope, before anything is logged
    if answer_ids is not None:
        answers = answers.among(answer_ids)
    count = answers.count_up_to(MAX_PRINTED + 1)
    if count > MAX_PRINTED:
        message = _("At most %(most)d answers can be printed at once. Filter by grade or class first.")
        raise BadRequest("too_many_to_print", message % {"most": MAX_PRINTED})
    if answer_ids is not None and count < len(set(answer_ids)):
        message = _("A chosen answer has been deleted, or you may not see it. Refresh, and choose again.")
        raise NotFound("answer_not_found", message)
    if not count:
        return []
    batches = (answers.revealed() if reveal else answers).batches()
    items = [item for batch in batches for item in batch.items()]
    schools = sorted({item.school_id for item in items})
    detail = criteria_for_log(criteria) | ({"number": items[0].answer_no} if len(items) == 1 else {})
    log_export(viewer, schools, "answers.printed", answers.form, count=len(items), **detail)
    return sorted(with_school_names(viewer, with_pupil_numbers(viewer, with_people(items))), key=_place)


def _place(item: Item) -> tuple[object, ...]:
    """An anonymous answer shows no class, so the order does not tell it. Ties stay oldest first."""
    return item.school_id, place_in_school(item.subject_class, item.subject_number), item.subject_name or ""
