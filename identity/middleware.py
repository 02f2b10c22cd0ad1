from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from formcenter.api.envelope import failure
from identity.api.session import LoginRequired, from_script
from identity.directory.caching import request_cache


class IdentityMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with request_cache():
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, LoginRequired):
            return None
        return failure(error) if from_script(request) else HttpResponseRedirect(error.login_url)
