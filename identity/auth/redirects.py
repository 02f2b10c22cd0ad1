"""Where to redirect after the login: always to a path on this site."""

from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme

HOME = "/"
MAX_LENGTH = 2000
"""A path is encoded twice more on the way to CAS, so a longer one could exceed a request line's limit."""


def local_path(request: HttpRequest, url: str) -> str:
    hosts = {request.get_host(), urlsplit(settings.BASE_URL).netloc}
    if not url_has_allowed_host_and_scheme(url, hosts):
        return HOME
    path = iri_to_uri(urlsplit(url)._replace(scheme="", netloc="").geturl())
    # `https://this.site//other.site` is ours, but its path alone is not.
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, None)
    return path if is_ours and len(path) <= MAX_LENGTH else HOME


def next_path(request: HttpRequest) -> str:
    """`next` continues a login. `back` is where someone who is logged in came from."""
    return local_path(request, request.GET.get("next", request.GET.get("back", HOME)))


def with_next(page: str, destination: str) -> str:
    return page if destination == HOME else f"{page}?{urlencode({'next': destination}, safe='/')}"
