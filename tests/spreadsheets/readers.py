"""Three programs that read what we write. Each gives {title: rows}, with None for an empty cell."""

import io
import shutil
import subprocess

import openpyxl
import pytest
from openpyxl.utils.escape import unescape
from python_calamine import CalamineWorkbook


def by_openpyxl(content):
    # openpyxl leaves the format's _xHHHH_ escapes to its caller.
    return {
        sheet.title: [[unescape(v) if isinstance(v, str) else v for v in row] for row in sheet.values]
        for sheet in openpyxl.load_workbook(io.BytesIO(content))
    }


def by_calamine(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        title: [[None if v == "" else v for v in row] for row in book.get_sheet_by_name(title).to_python()]
        for title in book.sheet_names
    }


def saved_by_libreoffice(content, folder, kind="xlsx"):
    """The workbook after LibreOffice has opened it and saved it again."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    (folder / "book.xlsx").write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "saved", "book.xlsx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return (folder / "saved" / f"book.{kind}").read_bytes()
