from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from formcenter.assets.files import static_reply


class StaticFilesMiddleware(MiddlewareMixin):
    """For the test client and other WSGI servers. `serve` answers these requests before Django sees them."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.method not in ("GET", "HEAD"):
            return None
        reply = static_reply(request.path, request.META.get("HTTP_ACCEPT_ENCODING", ""))
        return HttpResponse(reply.body, status=reply.status, headers=dict(reply.headers)) if reply else None
