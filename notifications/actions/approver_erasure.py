"""Removing erased staff from the stored webhooks of the requests that waited for them."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

import orjson

from answers.actions.erasure import ledgers_in
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from notifications.models import Delivery, Stream

READ_CHUNK_SIZE = 200


def erase_approvers_from_webhooks(people: frozenset[int], school_id: int | None) -> None:
    """The bodies are searched, since no table says whom a request once waited for."""
    for ledger in ledgers_in(school_id).filter(has_steps=True):
        held = Delivery.objects.filter(form=ledger.form, school_id=ledger.school_id, holds_answer=True)
        for ids in chunks(list(held.values_list("id", flat=True)), READ_CHUNK_SIZE):
            bodies = Delivery.objects.filter(id__in=ids).values_list("id", "stream", "body")
            naming = {each: stream for each, stream, body in bodies if _without(people, body) != bytes(body)}
            if naming:
                _rewrite(people, naming.keys(), set(naming.values()))


@retried_on_deadlock
@writing()
def _rewrite(people: frozenset[int], ids: Collection[UUID], stream_ids: Collection[UUID]) -> None:
    list(Stream.objects.filter(id__in=stream_ids).select_for_update().order_by("id"))
    # Read again under the lock, so as not to bring back an answer that was erased meanwhile.
    for delivery_id, body in Delivery.objects.filter(id__in=ids).values_list("id", "body"):
        Delivery.objects.filter(id=delivery_id).update(body=_without(people, body))


def _without(people: frozenset[int], stored: bytes | memoryview) -> bytes:
    """The values stay: no later event would bring them again."""
    body = orjson.loads(stored)
    answer: dict[str, Any] = body["answer"] or {}
    if review := answer.get("review"):
        review["waitingFor"] = [each for each in review["waitingFor"] if each not in people]
        review["approvers"] = [each for each in review["approvers"] if each["userId"] not in people]
        for decision in review["decisions"]:
            if decision["assigneeId"] in people:
                decision.update(assigneeId=None, assigneeName=None)
            if decision["userId"] in people:
                if answer["remark"] == decision["comment"]:
                    answer["remark"] = ""
                decision.update(userId=None, userName=None, comment="")
    return orjson.dumps(body)
