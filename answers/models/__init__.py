from answers.models.answers import Answer, AnswerEvent, EventType, IndexEntry, Ledger, Status, Tally
from answers.models.filling import Draft, HeldAnswer, Participation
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
    "Participation",
    "Status",
    "Tally",
    "Upload",
]
