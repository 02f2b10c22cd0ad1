"""Texts with `format: "markdown"`: emphasis, lists, links, and a form's own pictures and files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from unicodedata import east_asian_width
from uuid import UUID

import nh3
from django.db.models import TextChoices
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

FILE_PATH = "/api/form/files/"
FILE = re.compile("file:([0-9a-f]{32})")
ELSEWHERE = re.compile(r"https?://[^/]|mailto:.|tel:.", re.IGNORECASE)
MAX_LIST_DEPTH = 5


class TextFormat(TextChoices):
    PLAIN = "plain"
    MARKDOWN = "markdown"


@dataclass(frozen=True)
class RenderedText:
    html: str | None
    """None for a plain text, which a page shows as it is."""
    plain: str
    """The words alone, for a list or a message."""
    files: Mapping[UUID, str]
    """The pictures and files that it names, with what it calls them."""


def rendered(text: str, text_format: str | None) -> RenderedText:
    return _rendered(text) if text_format == TextFormat.MARKDOWN else RenderedText(None, text, {})


def texts_in(description: str, text_format: str, groups: Any) -> Iterator[tuple[str, RenderedText]]:
    """A definition's description and notes with their paths. `groups` must have been checked."""
    yield "description", rendered(description, text_format)
    for path, text in markdown_notes(groups):
        yield path, _rendered(text)


def markdown_notes(groups: Any) -> Iterator[tuple[str, str]]:
    for group_index, group in enumerate(groups):
        for index, spec in enumerate(group["fields"]):
            if spec.get("format") == TextFormat.MARKDOWN:
                yield f"groups[{group_index}].fields[{index}].help", spec.get("help", "")


def files_in(description: str, text_format: str, groups: Any) -> set[UUID]:
    return {file for _path, text in texts_in(description, text_format, groups) for file in text.files}


@lru_cache(maxsize=512)
def _rendered(text: str) -> RenderedText:
    blocks, files = PARSER.parse(text), dict[UUID, str]()
    for block in blocks:
        if block.children:
            block.children = list(_with_addresses(block.children, files))
    html = CLEANER.clean(PARSER.renderer.render(blocks, PARSER.options, {}))
    lines = (_words(block.children).strip() for block in blocks if block.children)
    return RenderedText(html.strip(), "\n".join(filter(None, lines)), files)


def _with_addresses(tokens: Sequence[Token], files: dict[UUID, str]) -> Iterator[Token]:
    """Gives each file its address and adds it to `files`. A picture on another host becomes a link."""
    link = None
    for index, token in enumerate(tokens):
        attribute = "src" if token.type == "image" else "href"
        address = str(token.attrs.get(attribute, ""))
        if token.type in ("link_open", "link_close"):
            link = token if token.nesting > 0 else None
        if file := FILE.fullmatch(address):
            token.attrs[attribute] = FILE_PATH + file[1]
            name = _words(_link_text(tokens, index) if token is link else token.children or ())
            files.setdefault(UUID(file[1]), name)
        elif token.type == "image":
            words = Token("text", "", 0, content=_words(token.children or ()) or address)
            opening = Token("link_open", "a", 1, attrs={"href": address})
            yield from [words] if link else [opening, words, Token("link_close", "a", -1)]
            continue
        yield token


def _link_text(tokens: Sequence[Token], opening: int) -> Sequence[Token]:
    closing = next(index for index in range(opening, len(tokens)) if tokens[index].type == "link_close")
    return tokens[opening:closing]


def _words(tokens: Sequence[Token]) -> str:
    return "".join("\n" if each.tag == "br" else each.content for each in tokens if each.type != "image")


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space outside `**` if there is punctuation inside, but Chinese has no spaces.

    So here only a space inside stops `**`, or a `*` beside a Chinese character, from opening or closing.
    """
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    length = state.pos - start
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    is_chinese = any(east_asian_width(each) in "WF" for each in (before, after))
    if state.src[start] == "*" and (length > 1 or is_chinese):
        for delimiter in state.delimiters[-length:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _list(state: StateBlock, first_line: int, end_line: int, silent: bool) -> bool:
    """A deeper list stays text. At its own limit on nesting, the parser would drop all that follows."""
    return state.level < 2 * MAX_LIST_DEPTH and list_block(state, first_line, end_line, silent)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Any other link stays as it was typed, so that its author sees that it does not work."""
        return bool(FILE.fullmatch(url) or ELSEWHERE.match(url))


def _checked_attribute(tag: str, name: str, value: str) -> str | None:
    """The cleaner does not rely on the parser: a picture comes from this host whatever that lets through."""
    is_file = re.fullmatch(f"{FILE_PATH}[0-9a-f]{{32}}", value)
    if name in ("src", "href") and not (is_file or (name == "href" and ELSEWHERE.match(value))):
        return None
    return value


# "zero" starts with no syntax and no HTML. Code blocks stay off, because people indent Chinese paragraphs.
PARSER = _Parser("zero", {"breaks": True, "maxNesting": 2 * MAX_LIST_DEPTH + 2})
PARSER.enable(["list", "newline", "escape", "emphasis", "link", "image", "autolink"])
PARSER.inline.ruler.at("emphasis", _emphasis)
PARSER.block.ruler.at("list", _list, {"alt": ["paragraph"]})
CLEANER = nh3.Cleaner(
    tags={"p", "br", "strong", "em", "ul", "ol", "li", "a", "img"},
    attributes={"*": set(), "a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
    attribute_filter=_checked_attribute,
    url_schemes={"http", "https", "mailto", "tel"},
)
