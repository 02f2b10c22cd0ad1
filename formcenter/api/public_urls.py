from django.conf import settings
from django.http import HttpRequest


def public_url(request: HttpRequest, path: str) -> str:
    return settings.BASE_URL + path if settings.BASE_URL else request.build_absolute_uri(path)
