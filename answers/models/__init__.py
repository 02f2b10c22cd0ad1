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
    TallyBlock,
    TargetTotals,
)
from answers.models.filling import Delegate, Draft, HeldAnswer, Look, Participation, PrefillRow
from answers.models.review import Approver
from answers.models.saved_views import SavedView
from answers.models.uploads import AnswerFile, Upload

__all__ = [
    "Answer",
    "AnswerEvent",
    "AnswerFile",
    "Approver",
    "Decision",
    "Delegate",
    "Draft",
    "EventType",
    "HeldAnswer",
    "IndexEntry",
    "Ledger",
    "Look",
    "Participation",
    "PrefillRow",
    "ReviewState",
    "SavedView",
    "Status",
    "Tally",
    "TallyBlock",
    "TargetTotals",
    "Upload",
]
