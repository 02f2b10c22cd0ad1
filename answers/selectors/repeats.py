"""The answers that earlier copies of a request made."""

from collections.abc import Collection

from answers.models import Answer, HeldAnswer


def answer_requested(request_key: str) -> Answer | HeldAnswer | None:
    """The answer that an earlier copy of a submit made. Only its sender can form the key."""
    # In this order, since a held one may be released in between.
    held = HeldAnswer.objects.filter(request_key=request_key).first()
    return held or Answer.objects.filter(request_key=request_key).first()


def stored_request_keys(request_keys: Collection[str]) -> set[str]:
    """As `answer_requested`, for the rows of a sheet: which of them have made an answer."""
    stored = Answer.objects.filter(request_key__in=request_keys)
    return set(filter(None, stored.values_list("request_key", flat=True)))
