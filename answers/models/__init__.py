from answers.models.answers import (
    Answer,
    AnswerEvent,
    Decision,
    EventType,
    IndexEntry,
    Ledger,
    ReviewState,
    Status,
    Tally,
    TargetTotals,
)
from answers.models.filling import Draft, HeldAnswer, Look, Participation, PrefillRow
from answers.models.review import Approver
from answers.models.uploads import AnswerFile, Upload

__all__ = [
    "Answer",
    "AnswerEvent",
    "AnswerFile",
    "Approver",
    "Decision",
    "Draft",
    "EventType",
    "HeldAnswer",
    "IndexEntry",
    "Ledger",
    "Look",
    "Participation",
    "PrefillRow",
    "ReviewState",
    "Status",
    "Tally",
    "TargetTotals",
    "Upload",
]
