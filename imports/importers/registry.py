from collections.abc import Mapping
from typing import Any

from identity.permissions import Viewer
from imports.importers.answers import Answers
from imports.importers.base import Importer
from imports.importers.dictionary import DictionaryItems
from imports.importers.people import People
from imports.models import Import

IMPORTERS: Mapping[str, type[Importer[Any]]] = {
    "people": People,
    "answers": Answers,
    "dictionary": DictionaryItems,
}


def importer_for(viewer: Viewer, job: Import) -> Importer[Any]:
    return IMPORTERS[job.kind](viewer, job.target, job.uploaded_at)
