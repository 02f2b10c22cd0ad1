from collections.abc import Mapping
from typing import Any

from identity.permissions import Viewer
from imports.importers.answers import AnswerImporter
from imports.importers.base import Importer
from imports.importers.corrections import CorrectionImporter
from imports.importers.dictionary import DictionaryImporter
from imports.importers.people.importer import PeopleImporter
from imports.importers.prefill import PrefillImporter
from imports.importers.preview import Choices
from imports.models import Import

IMPORTERS: Mapping[str, type[Importer[Any]]] = {
    "people": PeopleImporter,
    "answers": AnswerImporter,
    "update": CorrectionImporter,
    "prefill": PrefillImporter,
    "dictionary": DictionaryImporter,
}


def importer_for(viewer: Viewer, job: Import) -> Importer[Any]:
    importer = IMPORTERS[job.kind](viewer, job.target, job.uploaded_at)
    importer.password_seed = job.password_seed
    importer.choices = Choices(**job.choices)
    return importer
