"""The scripts' translations, as one static file for each language and group of pages."""

import json
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from django.views.i18n import JavaScriptCatalog

from formcenter.assets.sources import with_imports


class Catalogue(JavaScriptCatalog):
    packages = ["formcenter"]
    code: str | None = None
    """If given, only the messages that it quotes are kept."""

    def get_catalog(self) -> Any:
        messages: Any = super().get_catalog()
        return {key: text for key, text in messages.items() if self.code is None or _quoted(key) in self.code}


def _quoted(key: str) -> str:
    return json.dumps(key.rpartition("\x04")[2], ensure_ascii=False)  # a context comes before the \x04


def catalogue_name(group: str, language: str) -> str:
    return f"messages/{group}.{language}.js"


def build_catalogues(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    built = {}
    for group, folders in settings.SCRIPT_CATALOGUES.items():
        entries = [name for name in sources if name.startswith(folders) and name.endswith(".js")]
        code = b"".join(sources[name] for name in with_imports(sources, entries)).decode() or None
        for language, _ in settings.LANGUAGES:
            with translation.override(language):
                built[catalogue_name(group, language)] = Catalogue(code=code).get(HttpRequest()).content
    return built
