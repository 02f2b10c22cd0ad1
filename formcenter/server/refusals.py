"""Refusing a request before it has a thread. A crowd must cost little, so Django's middleware is left out."""

from collections.abc import Callable

from django.http import HttpRequest
from django.utils import translation

from formcenter.api.envelope import RefusalResponse
from formcenter.errors import Refusal
from formcenter.middleware import apply_response_policy
from formcenter.views import refuse


class EarlyRefusal(Exception):
    """Holds a function, since the refusal's message must wait until the language is known."""

    def __init__(self, refusal: Callable[[], Refusal]) -> None:
        self._refusal = refusal

    def response_to(self, request: HttpRequest) -> RefusalResponse:
        with translation.override(translation.get_language_from_request(request)):
            response = refuse(request, self._refusal())
        apply_response_policy(request, response)
        response["X-Content-Type-Options"] = "nosniff"
        return response
