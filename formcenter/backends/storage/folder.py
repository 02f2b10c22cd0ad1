import os
from pathlib import Path
from typing import IO, Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from formcenter.backends.outages import storage_failing_with


class FolderStorage(FileSystemStorage):
    @storage_failing_with(OSError)
    def open(self, name: str, mode: str = "rb") -> File:
        return super().open(name, mode)

    @storage_failing_with(OSError)
    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        """Syncs the file to disk, or removes it on failure: the row that names it survives a power cut."""
        name = self.get_available_name(name or content.name, max_length)
        try:
            name = super().save(name, content, max_length)
            for part in (name, *Path(name).parents):
                _flush(self.path(str(part)))
        except OSError:
            self.delete(name)
            raise
        return name


def _flush(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
