"""The row that lets `import_people` show its first passwords again, for a day, after it was cut off."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from django.utils import timezone

from formcenter.db.transactions import retried_on_deadlock, writing
from imports.importers.base import Importer, WriteResult
from imports.jobs.files import LIFETIME, sweep_expired
from imports.models import Import, State, new_seed


def run_of(importer: Importer[Any], file: Path) -> Import:
    """The same for each run on this file, by this admin in this school. The Import page lists it too."""
    viewer = importer.viewer
    sweep_expired()
    with writing():
        job, _created = Import.objects.get_or_create(
            id=uuid5(NAMESPACE_URL, f"{viewer.school_id} {viewer.user_id} {file.resolve().as_uri()}"),
            defaults={
                "school_id": viewer.school_id,
                "uploader_id": viewer.user_id,
                "kind": "people",
                "target_name": importer.name,
                "file_name": file.name.encode(errors="replace").decode(),
                "state": State.DONE,
                "expires_at": timezone.now() + LIFETIME,
                "password_seed": new_seed(),
            },
        )
    return job


@retried_on_deadlock
@writing()
def write_in_run(job: Import, importer: Importer[Any], chunk: Sequence[Any]) -> WriteResult:
    """Notes the newcomers in the transaction that adds them. The run may have expired meanwhile."""
    stored = Import.objects.select_for_update().filter(id=job.id).first()
    written = importer.write(chunk)
    if stored:
        stored.newcomers += [person.user_id for person in written.newcomers]
        stored.added += written.added
        stored.updated += written.updated
        stored.removed += written.removed
        stored.rows = stored.progress = stored.added + stored.updated
        stored.save()
    return written
