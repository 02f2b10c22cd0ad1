"""Finds the answer that an earlier copy of a request stored, so that a retry stores no second one."""

from collections.abc import Collection

from answers.models import Answer, HeldAnswer


def answer_by_request_key(request_key: str) -> Answer | HeldAnswer | None:
    """The answer that an earlier copy of a submit stored. Only its submitter can compute the key."""
    # In this order, since a held one may be released in between.
    held = HeldAnswer.objects.filter(request_key=request_key).first()
    return held or Answer.objects.filter(request_key=request_key).first()


def stored_request_keys(request_keys: Collection[str]) -> set[str]:
    """Like `answer_by_request_key`, for the rows of a sheet: the keys that already have an answer."""
    stored = Answer.objects.filter(request_key__in=request_keys)
    return set(filter(None, stored.values_list("request_key", flat=True)))
