from collections.abc import Mapping
from typing import Any

from identity.permissions import Viewer
from imports.importers.answers import Answers
from imports.importers.base import Kind
from imports.importers.dictionary import DictionaryItems
from imports.importers.people import People
from imports.models import Import

KINDS: Mapping[str, type[Kind[Any]]] = {"people": People, "answers": Answers, "dictionary": DictionaryItems}


def kind_of(viewer: Viewer, job: Import) -> Kind[Any]:
    return KINDS[job.kind](viewer, job.target, job.uploaded_at)
