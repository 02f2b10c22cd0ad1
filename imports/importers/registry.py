from collections.abc import Mapping
from typing import Any

from imports.importers.answers import Answers
from imports.importers.base import Kind
from imports.importers.dictionary import DictionaryItems
from imports.importers.people import People

KINDS: Mapping[str, type[Kind[Any]]] = {"people": People, "answers": Answers, "dictionary": DictionaryItems}
