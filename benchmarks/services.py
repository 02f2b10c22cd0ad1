"""MySQL, Redis and an S3 server as child processes on loopback, to run against and to break."""

import getpass
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Self

from benchmarks.process import START_SECONDS, free_port

INSTALLED_BY_CI = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "formcenter"


class NotInstalled(Exception): ...


class Service:
    """Runs inside a `with` block. It can be killed, and started again with the same port and data."""

    program: ClassVar[str]
    process: subprocess.Popen[bytes]

    def __init__(self, folder: Path) -> None:
        places = [*map(str, INSTALLED_BY_CI.glob("*/bin")), os.environ["PATH"]]
        if not (path := shutil.which(self.program, path=os.pathsep.join(places))):
            raise NotInstalled(f"{self.program} is not installed")
        self.path, self.folder, self.port = path, folder / self.program, free_port()
        self.log = folder / f"{self.program}.log"

    def __enter__(self) -> Self:
        self.folder.mkdir()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()

    def prepare(self) -> None: ...

    def flags(self) -> Sequence[str]:
        raise NotImplementedError

    def answers(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [self.path, *self.flags()], cwd=self.folder, stdout=log, stderr=log
            )
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{self.program} did not come up:\n{self.log.read_text()[-3000:]}")
            time.sleep(0.1)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def freeze(self) -> None:
        """Its connections stay open, and nothing comes back."""
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)


class Redis(Service):
    program = "redis-server"

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def flags(self) -> Sequence[str]:
        return ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class MySQL(Service):
    """With MySQL's own, durable, defaults."""

    program = "mysqld"

    @property
    def url(self) -> str:
        return f"mysql://root@127.0.0.1:{self.port}"

    def prepare(self) -> None:
        subprocess.run([self.path, *self.flags(), "--initialize-insecure"], check=True, capture_output=True)

    def flags(self) -> Sequence[str]:
        return [
            *("--no-defaults", f"--user={getpass.getuser()}", f"--datadir={self.folder}"),
            *("--bind-address=127.0.0.1", f"--port={self.port}", "--socket=mysql.sock", "--mysqlx=OFF"),
            "--performance-schema=OFF",
        ]

    def answers(self) -> bool:
        """MySQL sends its greeting once it has recovered."""
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5) as caller:
            return bool(caller.recv(1))
        return False


class S3(Service):
    """SeaweedFS, with one bucket and one pair of keys."""

    program = "weed"

    def prepare(self) -> None:
        self.environment = {
            "FORMCENTER_S3_BUCKET": "uploads",
            "FORMCENTER_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "FORMCENTER_S3_ACCESS_KEY": (key := secrets.token_hex(8)),
            "FORMCENTER_S3_SECRET_KEY": (secret := secrets.token_hex()),
        }
        self._keys = key, secret
        identity = {"name": "formcenter", "actions": ["Admin"]}
        config = {"identities": [identity | {"credentials": [{"accessKey": key, "secretKey": secret}]}]}
        (self.folder / "s3.json").write_text(json.dumps(config))
        others = ("master.port", "volume.port", "filer.port")
        names = (*others, *(f"{name}.grpc" for name in (*others, "s3.port")))
        self._ports = {"s3.port": self.port} | {name: free_port() for name in names}

    def kill(self) -> None:
        super().kill()
        for port in self._ports.values():
            for left in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                left.unlink()

    def flags(self) -> Sequence[str]:
        return [
            *("-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=30"),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
            *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
        ]

    def answers(self) -> bool:
        """Once it takes files, which is some time after it listens."""
        if not super().answers():
            return False
        import boto3  # only this service needs it

        key, secret = self._keys
        session = boto3.Session(key, secret, region_name="us-east-1")
        client = session.client("s3", endpoint_url=self.environment["FORMCENTER_S3_ENDPOINT"])
        with suppress(client.exceptions.ClientError):
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="uploads")
            for _ in range(2):  # the second waits, for up to 15 s, until its volumes are made
                client.put_object(Bucket="uploads", Key="ready", Body=b"ready")
            client.delete_object(Bucket="uploads", Key="ready")
            return True
        return False
