"""The demo's leave and repair requests: at least one at each stage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from answers.models import Decision
from web.demo import values
from web.demo.people import CLASS_TEACHERS, HEAD, OFFICE, SIBLING, STUDENT, WORKER
from web.demo.values import Respondent, Values

FIRST_TEACHER, SECOND_TEACHER = CLASS_TEACHERS.values()


class Decided(NamedTuple):
    """People go by their numbers."""

    by: str
    decision: Decision = Decision.APPROVE
    comment: str = ""
    assignee: str | None = None


@dataclass(frozen=True)
class Request:
    pupil: str
    answer: Callable[[Respondent], Values]
    decisions: Sequence[Decided]
    by_parent: bool


def _leave(pupil: str, why: str, *decisions: Decided, starts_in: int = 1, days: int = 1) -> Request:
    return Request(pupil, partial(values.leave_request, why, starts_in, days), decisions, by_parent=True)


def _repair(pupil: str, what: str, *decisions: Decided) -> Request:
    return Request(pupil, partial(values.repair_request, what), decisions, by_parent=False)


ASSIGNED = Decided(OFFICE, comment="请今天去看一下。", assignee=WORKER)

REQUESTS = {
    "leave-request": [
        _leave(STUDENT, "dentist", Decided(FIRST_TEACHER, comment="同意。"), starts_in=0),
        _leave("20260201", "fever", Decided(SECOND_TEACHER), Decided(HEAD), starts_in=0, days=5),
        _leave("20260101", "contest", Decided(FIRST_TEACHER), starts_in=3, days=2),
        _leave(
            "20260102", "trip", Decided(FIRST_TEACHER, Decision.REJECT, "下周有考试，请另选时间。"), days=3
        ),
        _leave(SIBLING, "wedding", Decided(SECOND_TEACHER, Decision.RETURN, "请核对返校日期。"), days=4),
        _leave("20260103", "wedding", Decided(FIRST_TEACHER, comment="已与家长电话确认。"), days=4),
        _leave("20260202", "contest", Decided(SECOND_TEACHER), starts_in=2, days=6),
        _leave("20260104", "fever", days=2),
        _leave("20260105", "contest", starts_in=2, days=6),
        _leave("20260203", "stomach"),
        _leave("20260204", "dentist", starts_in=2),
        _leave("20260205", "fever", days=4),
    ],
    "repair-request": [
        _repair("20260106", "socket", ASSIGNED, Decided(WORKER, comment="已更换面板。")),
        _repair("20260206", "net", Decided(OFFICE, Decision.REJECT, "已有人报修，新网下周到货。")),
        _repair("20260207", "fan", Decided(OFFICE, Decision.RETURN, "请写明是哪一台吊扇。")),
        _repair(STUDENT, "chair", ASSIGNED),
        _repair("20260107", "tap", ASSIGNED),
        _repair("20260208", "projector"),
        _repair("20260108", "light"),
    ],
}
