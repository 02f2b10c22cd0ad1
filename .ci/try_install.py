"""Run by the Python that Form Center was installed for: is every file there, and does it serve?"""

import os
import re
import subprocess
import sys
import tempfile
from importlib.metadata import files
from pathlib import Path

import requests

CHECKOUT = Path(__file__).parent.parent


def check_files() -> None:
    installed = {str(file) for file in files("formcenter") or ()}
    packages = {name.partition("/")[0] for name in installed if name.endswith("/__init__.py")}
    tracked = subprocess.check_output(["git", "ls-files", *packages], cwd=CHECKOUT, text=True).splitlines()
    assert not (missing := set(tracked) - installed), f"not installed: {sorted(missing)}"


def check_service(url: str) -> None:
    def text_at(path: str, language: str = "") -> str:
        reply = requests.get(url + path, headers={"Accept-Language": language}, timeout=60)
        reply.raise_for_status()
        return reply.text

    def files_of(page: str) -> str:
        return "".join(map(text_at, re.findall(r'"(/static/[^"]+)"', text_at(page))))

    assert '"code":0' in text_at("/health")
    assert "表单中心" in text_at("/login")
    assert "Form Center" in text_at("/login", "en")
    assert "--fc-accent" in files_of("/login")
    assert "SwaggerUIBundle=" in files_of("/docs")
    assert "/oapi/form/answers" in text_at("/docs/openapi.json")


def main() -> None:
    check_files()
    command = [str(Path(sys.executable).with_name("formcenter")), "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"FORMCENTER_DATA_DIR": folder}
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                check_service(server.stdout.readline().split()[-1])
            finally:
                server.terminate()
        assert server.returncode == 0


main()
