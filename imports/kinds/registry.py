from collections.abc import Mapping
from typing import Any

from imports.kinds.answers import Answers
from imports.kinds.base import Kind
from imports.kinds.dictionary import DictionaryItems
from imports.kinds.people import People

KINDS: Mapping[str, type[Kind[Any]]] = {"people": People, "answers": Answers, "dictionary": DictionaryItems}
