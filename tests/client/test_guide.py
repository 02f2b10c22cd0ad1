"""The recipes of docs/api/consumers.md, taken from the page itself."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from formcenter_client import hmac_signature

from identity.signing import HmacSigner
from tests.callers import ok
from tests.servers import Server

GUIDE = (Path(__file__).parents[2] / "docs/api/consumers.md").read_text(encoding="utf-8")


def code_under(heading):
    return GUIDE.partition(f"### {heading}\n")[2].split("```")[1].partition("\n")[2]


@pytest.mark.parametrize("sign", [HmacSigner().sign, hmac_signature])
def test_the_server_and_the_library_both_give_the_test_vector(sign):
    table = GUIDE.partition("| Test vector |")[2].partition("\n\n")[0]
    key, timestamp, method, target, _body_hash, secret, signature = re.findall("`(.+)`", table)

    assert sign(secret, key, timestamp, method, target, b"") == signature


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("program", "heading"), [("curl", "With curl"), ("java", "In Java")])
def test_the_recipes_in_other_languages_are_accepted(program, heading, admin, app, tmp_path):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    form = admin.publish(name="请假申请")
    ok(admin.grant(form, app))
    (tmp_path / "SignedGet.java").write_text(code_under(heading))
    command = {
        "curl": ["sh", "-c", code_under(heading)],
        "java": ["java", "SignedGet.java", f"/oapi/form/forms?schId={admin.school_id}&keyword=%E8%AF%B7"],
    }[program]

    with Server("--only", "web") as server:
        given = {"FORMCENTER_URL": server.url, "APP_KEY": app.key, "APP_SECRET": app.secret}
        env = os.environ | given | {"SCHOOL": str(admin.school_id)}
        printed = subprocess.check_output(command, cwd=tmp_path, env=env, timeout=120)

    assert [entry["formUuid"] for entry in json.loads(printed)["data"]["items"]] == [form]
