"""Parsing request bodies. A body is refused if it is too large or holds a value that cannot be stored."""

import json
import math
import re
from decimal import Decimal
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadhandler import FileUploadHandler
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _
from rest_framework.parsers import BaseParser

from formcenter.errors import BadRequest, Problem, TooLarge, refuse_any

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
MAX_PATH_LENGTH = 200


class StrictJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        return read_json(stream.read(settings.MAX_JSON_SIZE + 1))


def read_json(raw: bytes) -> Any:
    if len(raw) > settings.MAX_JSON_SIZE:
        raise body_too_large()
    try:
        document = json.loads(raw, parse_float=_exact_float, parse_int=_exact_int)
    except RecursionError:
        raise _too_deep() from None
    except (ValueError, ArithmeticError) as error:
        raise BadRequest(
            "malformed_json", _("This is not valid JSON: %(cause)s") % {"cause": error}
        ) from None
    problems: list[Problem] = []
    _find_unstorable(document, (), problems)
    refuse_any(problems)
    return document


def body_too_large() -> TooLarge:
    message = _("A JSON body may have at most %(limit)s.")
    return TooLarge("body_too_large", message % {"limit": filesizeformat(settings.MAX_JSON_SIZE)})


def upload_too_large(limit: int) -> TooLarge:
    message = _("A file may have at most %(limit)s.")
    return TooLarge("upload_too_large", message % {"limit": filesizeformat(limit)})


def _exact_float(text: str) -> float:
    """NaN where a float would round the number, so that it is refused with its path."""
    number = float(text)
    return number if Decimal(repr(number)) == Decimal(text) else math.nan


def _exact_int(text: str) -> float:
    number = int(text)
    return number if number.bit_length() < 64 else math.nan


def _too_deep() -> BadRequest:
    message = _("JSON may be nested at most %(limit)d levels deep.")
    return BadRequest("nesting_too_deep", message % {"limit": settings.MAX_JSON_DEPTH})


def _find_unstorable(node: object, path: tuple[str | int, ...], problems: list[Problem]) -> None:
    if isinstance(node, str):
        if UNSTORABLE.search(node):
            problems.append(Problem(_spelled(path), _("The text holds a NUL or half of a surrogate pair.")))
    elif isinstance(node, float):
        if not math.isfinite(node):
            problems.append(Problem(_spelled(path), _("The number is too large or too precise.")))
    elif isinstance(node, (dict, list)):
        if len(path) >= settings.MAX_JSON_DEPTH:
            raise _too_deep()
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            child_path = (*path, step)
            _find_unstorable(step, child_path, problems)
            _find_unstorable(child, child_path, problems)


def _spelled(path: tuple[str | int, ...]) -> str:
    """A key is repeated in the path of everything below it, so long keys and paths are truncated."""
    text = ""
    for step in path:
        if len(text) > MAX_PATH_LENGTH:
            break
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            text += ("." if text else "") + UNSTORABLE.sub("\ufffd", step[:100])
    return text[:MAX_PATH_LENGTH]


class UploadLimit(FileUploadHandler):
    """Stops an upload as it passes the limit, before it can fill the disk."""

    def handle_raw_input(
        self,
        input_data: Any,
        META: Any,  # noqa: N803
        content_length: int,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        self._check(content_length - settings.DATA_UPLOAD_MAX_MEMORY_SIZE)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        self._check(start + len(raw_data))
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None

    def _check(self, size: int) -> None:
        if size > settings.MAX_UPLOAD_SIZE:
            raise upload_too_large(settings.MAX_UPLOAD_SIZE)
