"""One person's notices in one school. The number of queries is constant, and none grows with what waits."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self
from uuid import UUID

from django.db.models import BigIntegerField, Case, Q, QuerySet, Value, When

from answers.models.items import Item
from answers.permissions.filling import Filler
from answers.permissions.relations import Relations
from answers.selectors.paging import MAX_PAGE_SIZE, PAGE_SIZE, BadCursor
from answers.selectors.review import waiting_for
from forms_app.models import Form
from forms_app.permissions import within_reach
from forms_app.schema.versions import prefetch_schemas, schema_of
from forms_app.selectors.forms import published_forms
from identity.permissions import Viewer
from notifications.models import Kind, Notice, WaitingCount
from notifications.models.notices import DECISIONS
from notifications.notices.current import ANSWER_IS_THEIRS, with_links
from notifications.notices.pending import pending_in_family

EPOCH, MICROSECOND = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: UUID
    kind: str
    form_uuid: UUID
    form_name: str
    answer_id: UUID | None
    subject_id: int | None
    subject_name: str | None
    time: datetime
    read: bool
    request: Item | None
    """For `decide`."""


@dataclass(frozen=True)
class Inbox:
    items: Sequence[Entry]
    next_cursor: str | None
    waiting: int
    unread: int


@dataclass(frozen=True)
class Cursor:
    """A place, not a row: the last notice of a page may be gone by the next."""

    waiting: bool
    time: datetime
    id: UUID

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (parts := re.fullmatch(r"([01])-([0-9]{1,17})-([0-9a-f]{32})", text)):
            raise BadCursor
        return cls(parts[1] == "1", EPOCH + int(parts[2]) * MICROSECOND, UUID(parts[3]))

    def __str__(self) -> str:
        return f"{self.waiting:d}-{(self.time - EPOCH) // MICROSECOND}-{self.id.hex}"


def inbox_of(viewer: Viewer, cursor: str | None = None, size: int = PAGE_SIZE) -> Inbox:
    """First the requests that wait for the viewer, oldest first; then the rest, newest first."""
    size, after = min(size, MAX_PAGE_SIZE), Cursor.parse(cursor) if cursor else None
    mine = Q(person=viewer.user_id, school_id=viewer.school_id)
    # `= 1`: SQLite uses no index for a bare boolean.
    waiting = Notice.objects.filter(within_reach(viewer), person=viewer.user_id, waiting=Value(True))
    waiting = waiting.order_by("time", "id")
    others = _still_shown(viewer, Notice.objects.filter(mine, waiting=None)).order_by("-time", "-id")
    unread = others.filter(read=False).count()
    if after and after.waiting:
        waiting = waiting.filter(Q(time__gt=after.time) | Q(id__gt=after.id), time__gte=after.time)
    elif after:
        waiting = waiting.none()
        others = others.filter(Q(time__lt=after.time) | Q(id__lt=after.id), time__lte=after.time)
    found = [*waiting[: size + 1], *with_links(others)[: size + 1]]

    page = found[:size]
    requests = waiting_for(viewer, [each.answer_id for each in page if each.waiting and each.answer_id])
    # The rows follow a change of staff a moment later. The policy has the last word.
    shown = [each for each in page if not each.waiting or each.answer_id in requests]
    count = waiting_by_school(viewer).get(viewer.school_id, 0)
    return Inbox(
        items=_entries(shown, requests),
        next_cursor=str(Cursor(bool(page[-1].waiting), page[-1].time, page[-1].id)) if found[size:] else None,
        waiting=max(count - (len(page) - len(shown)), 0),
        unread=unread,
    )


def waiting_by_school(viewer: Viewer) -> dict[int, int]:
    """How many requests wait for the viewer, in each school where some do.

    Those that they decide on from here, by a share across schools, count as this school's.
    """
    counts = WaitingCount.objects.filter(person=viewer.user_id, count__gt=0)
    place = Case(
        When(within_reach(viewer), then=viewer.school_id), default="school_id", output_field=BigIntegerField()
    )
    by_school = Counter[int]()
    for school_id, count in counts.values_list(place, "count"):
        by_school[school_id] += count
    return dict(by_school)


def unread_about(viewer: Viewer, answer_id: int) -> list[UUID]:
    """The viewer's unread notices of decisions on one answer."""
    unread = Notice.objects.filter(answer=answer_id, person=viewer.user_id, kind__in=DECISIONS, read=False)
    return list(unread.values_list("id", flat=True))


def _still_shown(viewer: Viewer, notices: QuerySet[Notice]) -> QuerySet[Notice]:
    relations, announced = Relations(viewer), notices.filter(kind=Kind.PUBLISHED).values("form")
    forms = list(published_forms(viewer.school_id).filter(id__in=announced))
    prefetch_schemas(forms)
    offered = [form for form in forms if Filler(viewer, form, relations).is_asked]
    return notices.filter(
        Q(ANSWER_IS_THEIRS, kind__in=DECISIONS, form__live=True)
        | Q(kind=Kind.PUBLISHED, form__in=offered)
        | Q(id__in=[reminder.id for reminder in pending_in_family(relations)])
    )


def _entries(notices: Sequence[Notice], requests: Mapping[int, Item]) -> list[Entry]:
    forms = Form.objects.defer("groups").in_bulk({notice.form_id for notice in notices})
    prefetch_schemas(forms.values())
    return [
        _entry(each, forms[each.form_id], requests[each.answer_id or 0] if each.waiting else None)
        for each in notices
    ]


def _entry(notice: Notice, form: Form, request: Item | None) -> Entry:
    return Entry(
        id=notice.id,
        kind=notice.kind,
        form_uuid=form.uuid,
        form_name=schema_of(form).name,
        answer_id=request.answer_id if request else notice.answer.uuid if notice.answer else None,
        subject_id=request.subject_id if request else notice.subject_id,
        subject_name=request.subject_name if request else notice.subject.name if notice.subject else None,
        time=notice.time,
        read=notice.read,
        request=request,
    )
