import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def kept_secret_key(path: Path) -> str:
    """The key in `path`, made on first use."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole or fails, so processes that start together agree on one key.
            path.hardlink_to(draft.name)
    return path.read_text()
