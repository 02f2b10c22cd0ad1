"""Replies are plain JSON under the API's own names, so they can be stored or passed on as they are."""

from typing import Any, NotRequired, TypedDict


class Form(TypedDict):
    formUuid: str
    code: str
    name: str
    appCode: str
    version: int
    audience: list[str]


class Catalogue(TypedDict):
    items: list[Form]
    total: int


class Group(TypedDict):
    key: str
    title: str
    fields: list[dict[str, Any]]


class SchemaRef(TypedDict):
    formUuid: str
    appCode: str
    code: str
    version: int


class Schema(SchemaRef):
    name: str
    description: str
    format: str
    descriptionHtml: str | None
    audience: str
    audiences: list[str]
    groups: list[Group]


class Answer(TypedDict):
    """On an anonymous form, the submitter and the subject are None."""

    answerId: str
    answerNo: str
    version: int
    revision: int
    status: str
    statusLabel: str
    submitterId: int | None
    submitterName: str | None
    subjectId: int | None
    subjectName: str | None
    subjectClass: str | None
    subjectGrade: str | None
    submitTime: str
    values: dict[str, Any]


class AnswerDetail(Answer):
    schemaRef: SchemaRef
    groups: list[Group]


class _Change(TypedDict):
    eventId: str
    seq: int
    type: str
    time: str
    schId: int
    formUuid: str
    version: int
    answerId: str
    erased: bool
    """The answer is gone for good: erase your copy too."""


class Event(_Change):
    answer: Answer | None
    """As it is now; None if it is deleted."""


class Webhook(_Change):
    """A message whose `type` does not start with `answer.` has only `eventId`, `type` and `time`."""

    grantVersion: int
    answer: NotRequired[Answer | None]
    """As it was then. Left out for an app that may not read."""
