"""The headings of exported columns. An import recognizes the columns by the same headings."""

from collections import Counter
from collections.abc import Collection, Iterable
from enum import StrEnum

from django.conf import settings
from django.utils import translation
from django.utils.translation import pgettext_lazy

from answers.models.answers import STATE, STEP, TARGET, TARGET_SUBJECT, WAITING_FOR, WAITING_SINCE
from forms_app.fields.base import Field
from spreadsheets.reading.cells import folded


class MetaColumn(StrEnum):
    """The keys of columns that are not fields. No field's key starts with `$`."""

    ANSWER_ID = "$answerId"
    ANSWER_NO = "$answerNo"
    SUBMITTER = "$submitter"
    SUBJECT = "$subject"
    STATUS = "$status"
    SUBMIT_TIME = "$submitTime"
    SUBMITTER_ID = "$submitterId"
    SUBJECT_ID = "$subjectId"
    VERSION = "$version"
    SUBJECT_CLASS = "$subjectClass"
    SUBJECT_GRADE = "$subjectGrade"
    SUBJECT_NUMBER = "$subjectNumber"
    TARGET = TARGET
    TARGET_SUBJECT = TARGET_SUBJECT
    TARGET_ID = "$targetId"
    REMARK = "$remark"
    CHANGED = "$changed"
    SCHOOL = "$school"
    SCHOOL_ID = "$schoolId"
    REVIEW_STATE = STATE
    STEP = STEP
    WAITING_FOR = WAITING_FOR
    WAITING_SINCE = WAITING_SINCE
    WAITING_DAYS = "$waitingDays"
    DECISIONS = "$decisions"

    @property
    def heading(self) -> str:
        return str(_HEADINGS[self])


_HEADINGS = {
    MetaColumn.ANSWER_ID: pgettext_lazy("column", "Answer ID"),
    MetaColumn.ANSWER_NO: pgettext_lazy("column", "Answer no."),
    MetaColumn.SUBMITTER: pgettext_lazy("column", "Submitter"),
    MetaColumn.SUBJECT: pgettext_lazy("column", "Filled in for"),
    MetaColumn.STATUS: pgettext_lazy("column", "Status"),
    MetaColumn.SUBMIT_TIME: pgettext_lazy("column", "Submitted at"),
    MetaColumn.SUBMITTER_ID: pgettext_lazy("column", "Submitter ID"),
    MetaColumn.SUBJECT_ID: pgettext_lazy("column", "Filled in for: ID"),
    MetaColumn.VERSION: pgettext_lazy("column", "Version"),
    MetaColumn.SUBJECT_CLASS: pgettext_lazy("column", "Filled in for: class"),
    MetaColumn.SUBJECT_GRADE: pgettext_lazy("column", "Filled in for: grade"),
    MetaColumn.SUBJECT_NUMBER: pgettext_lazy("column", "Filled in for: number"),
    MetaColumn.TARGET: pgettext_lazy("column", "Teacher rated"),
    MetaColumn.TARGET_SUBJECT: pgettext_lazy("column", "Subject rated"),
    MetaColumn.TARGET_ID: pgettext_lazy("column", "Teacher rated: ID"),
    MetaColumn.REMARK: pgettext_lazy("column", "Staff remark"),
    MetaColumn.CHANGED: pgettext_lazy("column", "Changed from prefilled"),
    MetaColumn.SCHOOL: pgettext_lazy("column", "Answering school"),
    MetaColumn.SCHOOL_ID: pgettext_lazy("column", "Answering school ID"),
    MetaColumn.REVIEW_STATE: pgettext_lazy("column", "Approval state"),
    MetaColumn.STEP: pgettext_lazy("column", "Current step"),
    MetaColumn.WAITING_FOR: pgettext_lazy("column", "Waiting for"),
    MetaColumn.WAITING_SINCE: pgettext_lazy("column", "Waiting since"),
    MetaColumn.WAITING_DAYS: pgettext_lazy("column", "Days waited"),
    MetaColumn.DECISIONS: pgettext_lazy("column", "Decisions"),
}
REVIEW_COLUMNS = (
    MetaColumn.REVIEW_STATE,
    MetaColumn.STEP,
    MetaColumn.WAITING_FOR,
    MetaColumn.WAITING_SINCE,
    MetaColumn.WAITING_DAYS,
    MetaColumn.DECISIONS,
)
TARGET_COLUMNS = (MetaColumn.TARGET, MetaColumn.TARGET_SUBJECT, MetaColumn.TARGET_ID)
OPTIONAL_COLUMNS = REVIEW_COLUMNS + TARGET_COLUMNS
"""Only some forms have these. They give way to a field of the same name, which keeps its heading."""


def meta_headings() -> dict[str, MetaColumn]:
    """The columns by their `folded` heading, in every language."""
    found: dict[str, MetaColumn] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {folded(meta.heading): meta for meta in MetaColumn}
    return found


def optional_headings(fields: Collection[Field], metas: Collection[MetaColumn]) -> dict[MetaColumn, str]:
    """None of them is anything that an import would take for one of these fields."""
    names = [*field_headings(fields).values(), *(name for each in fields for name in (each.label, each.key))]
    taken, headings = set(map(folded, names)), {meta: meta.heading for meta in metas}
    for meta in metas:
        while folded(headings[meta]) in taken:
            headings[meta] += f" ({meta})"
    return headings


def field_headings(fields: Iterable[Field]) -> dict[str, str]:
    """A heading for each key: the label, plus the group's title or else the key if the label is not unique.

    Even when `folded`, they differ from each other and from those of the columns that every form has. They
    are the same in every language.
    """
    unnamed = list(fields)
    taken = {heading for heading, meta in meta_headings().items() if meta not in OPTIONAL_COLUMNS}
    headings = {field.key: field.label for field in unnamed}
    for with_title in (False, True):
        if with_title:
            headings |= {each.key: f"{each.label} ({each.group_title or each.key})" for each in unnamed}
        folded_by_key = {field.key: folded(headings[field.key]) for field in unnamed}
        uses = Counter([*taken, *folded_by_key.values()])
        taken |= {heading for heading in folded_by_key.values() if uses[heading] == 1}
        unnamed = [field for field in unnamed if uses[folded_by_key[field.key]] > 1]
    for field in unnamed:
        heading = f"{field.label} ({field.key})"
        while folded(heading) in taken:
            heading += f" ({field.key})"
        taken.add(folded(heading))
        headings[field.key] = heading
    return headings
