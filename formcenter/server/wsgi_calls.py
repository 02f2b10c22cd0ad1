"""Calls Django's WSGI handler. Its ASGI handler would open a database connection for each request."""

import io
import logging
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from aiohttp import web
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import ResolverMatch

from formcenter.monitoring.request_ids import HEADER, request_id
from formcenter.server.replies import PIECE_BYTES, Reply

logger = logging.getLogger(__name__)

LOCAL_PROXIES = ("127.0.0.1", "::1")


class Handler(WSGIHandler):
    """Remembers the routes that have no parameter. Django would try the patterns one by one each time."""

    def __init__(self) -> None:
        super().__init__()
        self._matches: dict[str, ResolverMatch] = {}

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        if (match := self._matches.get(request.path_info)) is None:
            match = super().resolve_request(request)
            if request.path_info == f"/{match.route}" and not (match.args or match.kwargs):
                self._matches[request.path_info] = match
        request.resolver_match = match
        return match


def environ_of(request: web.BaseRequest, body: IO[bytes] | None = None) -> dict[str, Any]:
    """`body` is positioned at its end."""
    environ: dict[str, Any] = {}
    for name, value in request.raw_headers:
        # With an underscore, a header could pass for one that the proxy sets.
        if b"_" not in name:
            key, text = "HTTP_" + name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
            separator = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + separator + text if key in environ else text
    environ.pop("HTTP_CONTENT_LENGTH", None)
    sent = request.raw_path if request.raw_path.startswith("/") else request.rel_url.raw_path_qs
    target = sent.encode(errors="surrogateescape")
    path, _, query = target.partition(b"?")
    is_tls = environ.get("HTTP_X_FORWARDED_PROTO") == "https" and request.remote in LOCAL_PROXIES
    body = body or io.BytesIO()
    environ |= {
        "REQUEST_METHOD": request.method,
        "RAW_URI": target.decode("latin-1"),
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query.decode("latin-1"),
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(body.tell()),
        "REMOTE_ADDR": request.remote or "",
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "wsgi.url_scheme": "https" if is_tls else "http",
        "wsgi.input": body,
    }
    body.seek(0)
    return environ


def call_django(django: WSGIHandler, environ: dict[str, Any]) -> Reply:
    headers: list[tuple[str, str]] = []

    def start_response(_status: str, given: list[tuple[str, str]], *_: Any) -> Any:
        headers.extend((name, value.strip()) for name, value in given)

    with _logging_under(None):
        response = django(environ, start_response)
        if isinstance(response, StreamingHttpResponse):
            return Reply(response.status_code, headers, _chunks_of(response))
        assert isinstance(response, HttpResponse)
        response.close()
        return Reply(response.status_code, headers, response.content)


def _chunks_of(response: StreamingHttpResponse) -> Generator[bytes, None, None]:
    """Each step may run in another thread, so each sets that thread up as a request does."""
    if isinstance(response, FileResponse):
        response.block_size = PIECE_BYTES
    chunks = iter(response)
    with closing(response):
        while True:
            with _logging_under(response[HEADER]):
                close_old_connections()
                try:
                    chunk = next(chunks, None)
                except Exception as error:
                    logger.exception("A download broke off")
                    raise ConnectionAbortedError from error
            if chunk is None:
                return
            yield chunk


@contextmanager
def _logging_under(this_id: str | None) -> Iterator[None]:
    token = request_id.set(this_id)
    try:
        yield
    finally:
        request_id.reset(token)
