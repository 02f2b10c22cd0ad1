from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class StaticGZipMiddleware(GZipMiddleware):
    """Scripts and styles are served from their packages, where nothing has compressed them beforehand."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_code = request.path.startswith(settings.STATIC_URL) and request.path.endswith((".js", ".css"))
        if not is_code or response.status_code != 200:
            return response
        # Compressing weakens the ETag, which WhiteNoise then never matches. Last-Modified does its job.
        del response["ETag"]
        return super().process_response(request, response)
