import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from django.core.management.base import CommandError
from django.utils.translation import gettext as _


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A command's output file. It appears only once it is complete, and only its owner can read it."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
            partial = Path(folder, path.name)
            partial.touch(0o600)
            with partial.open("wb") as output:
                yield output
                output.flush()
                os.fsync(output.fileno())
            partial.replace(path)
    except OSError as error:
        message = _("%(file)s was not written: %(cause)s")
        raise CommandError(message % {"file": path, "cause": error.strerror or error}) from None
