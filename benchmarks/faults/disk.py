"""A disk of our own, in memory, so that filling it harms nothing else."""

import errno
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MEGABYTES = 768


@contextmanager
def small_disk() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="formcenter-faults-") as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m", "tmpfs", folder]).returncode:
            raise SystemExit("Cannot mount a tmpfs. Run this under `unshare --map-root-user --mount`.")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk: Path) -> Iterator[None]:
    assert disk.is_mount()
    with tempfile.TemporaryFile(dir=disk, buffering=0) as ballast:
        try:
            for _ in range(MEGABYTES + 1):
                ballast.write(bytes(1024 * 1024))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        yield
