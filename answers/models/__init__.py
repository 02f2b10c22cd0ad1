from answers.models.answers import Answer, AnswerEvent, EventType, IndexEntry, Ledger, Status, Tally
from answers.models.filling import Draft, HeldAnswer, Look, Participation, PrefillRow
from answers.models.uploads import AnswerFile, Upload

__all__ = [
    "Answer",
    "AnswerEvent",
    "AnswerFile",
    "Draft",
    "EventType",
    "HeldAnswer",
    "IndexEntry",
    "Ledger",
    "Look",
    "Participation",
    "PrefillRow",
    "Status",
    "Tally",
    "Upload",
]
