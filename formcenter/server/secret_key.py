import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def stored_secret_key(path: Path) -> str:
    """The key in `path`, made on first use."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as temporary, suppress(FileExistsError):
            temporary.write(secrets.token_urlsafe(50))
            temporary.flush()
            os.fsync(temporary.fileno())
            # A link appears whole or fails, so processes that start together agree on one key.
            path.hardlink_to(temporary.name)
    return path.read_text()
