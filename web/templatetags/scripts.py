"""Names every script of a page in its HTML, so that a browser fetches them all in one round."""

from collections.abc import Iterable
from functools import lru_cache

from django import template
from django.conf import settings
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language, get_supported_language_variant

from formcenter.assets.catalogues import catalogue_name
from formcenter.assets.files import StaticFiles, load
from formcenter.assets.sources import with_imports

RECOVERY = "recovery/reload.js"

register = template.Library()


@register.simple_tag
def page_scripts(
    catalogue: str, *modules: str | tuple[str, ...], libraries: tuple[str, ...] = ()
) -> SafeString:
    """The translations of `catalogue`, any classic `libraries`, and the modules, each after its imports."""
    language = get_supported_language_variant(get_language() or settings.LANGUAGE_CODE)
    messages = catalogue_name(catalogue, language)
    entries = tuple(name for each in modules for name in ([each] if isinstance(each, str) else each))
    return _tags(load(), (RECOVERY, messages, *libraries), entries)


@lru_cache(maxsize=512)
def _tags(files: StaticFiles, classic: tuple[str, ...], entries: tuple[str, ...]) -> SafeString:
    def tags(tag: str, names: Iterable[str]) -> SafeString:
        return format_html_join("", tag, ([files.url(name)] for name in names))

    # Not modulepreload, which older web views lack. A module runs once, however often it is named.
    modules = tags('<script type="module" src="{}"></script>\n', with_imports(files.sources, entries))
    return tags('<script defer src="{}"></script>\n', classic) + modules
