"""`python -m tests.releases [FOLDER]` stores this release: a backup, its SQLite file, and what it replies."""

import gzip
import json
import os
import shutil
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test.utils import setup_test_environment

from formcenter import __version__


def store(folder):
    from tests.releases.replies import reply_to
    from tests.releases.school import furnish

    call_command("migrate", verbosity=0)
    replies = [{"question": question, "reply": reply_to(*question)} for question in furnish()]
    made = settings.DATA_DIR / "release"
    made.mkdir()
    (made / "replies.json").write_text(json.dumps(replies, ensure_ascii=False, indent=1) + "\n", "utf-8")
    call_command("backup", made / "backup.tar")
    connection.close()  # which moves the log into the file
    (made / "database.sqlite3.gz").write_bytes(gzip.compress(connection.settings_dict["NAME"].read_bytes()))
    shutil.copytree(made, folder)


folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / __version__
if folder.exists():
    sys.exit(f"{folder} exists, and a stored release never changes.")
# Never the installation that this shell may be set up for.
for name in list(os.environ):
    if name.startswith(("FORMCENTER_", "USERBASE_", "CAS_", "DATABASE_", "REDIS_", "EMAIL_", "TIME_ZONE")):
        del os.environ[name]
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
setup_test_environment()
store(folder)
