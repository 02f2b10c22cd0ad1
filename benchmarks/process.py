"""`formcenter serve` as a child process, for benchmarks and tests."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import requests

ROOT = Path(__file__).parent.parent
START_SECONDS = 120


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def children(pid: int) -> set[int]:
    """Those that still run. Needs Linux."""
    listed = map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
    return {child for child in listed if not has_ended(child)}


def has_ended(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


class ServeProcess:
    """Runs inside a `with` block. It can be stopped or killed, and started again on the same port."""

    command = "serve"
    process: subprocess.Popen[bytes]

    def __init__(self, *flags: str, env: Mapping[str, str], log: Path, root: Path = ROOT) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.flags, self.log, self.root = flags, log, root
        self.env = {**os.environ, "FORMCENTER_BASE_URL": self.url, **env}

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def start(self) -> None:
        """Returns once it answers; a lone worker has nothing to answer with, and is not waited for."""
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "manage.py", self.command, "--port", str(self.port), *self.flags],
                cwd=self.root,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        if "worker" not in self.flags and not self._comes_up():
            self.kill()
            raise RuntimeError(f"serve did not come up:\n{self.log.read_text()[-3000:]}")

    def stop(self) -> int:
        """Ask it to end, and return its exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self) -> None:
        """End it and all its children at once, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        # The children die a moment after their parent, and hold the port until then.
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5) as last:
            last.recv(1)

    def cpu_seconds(self) -> float:
        """Used so far by all its processes. Needs Linux."""
        stats = (text.rpartition(")")[2].split() for text in self._of_each_process("stat"))
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """The resident memory of all its processes. Needs Linux."""
        pages = sum(int(text.split()[1]) for text in self._of_each_process("statm"))
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def _of_each_process(self, name: str) -> Iterator[str]:
        family = [self.process.pid]
        for pid in family:
            family.extend(children(pid))
            yield Path(f"/proc/{pid}/{name}").read_text()

    def _comes_up(self) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.RequestException):
                requests.get(f"{self.url}/health", timeout=5)
                return True
            time.sleep(0.1)
        return False
