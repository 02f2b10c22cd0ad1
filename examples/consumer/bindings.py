"""Services of the hall, each bound to one version of a form."""

import json
import sqlite3
from typing import Any

from formcenter_client import FormCenter

TABLE = """
CREATE TABLE IF NOT EXISTS service (
    school INTEGER, name TEXT, description TEXT, form_uuid TEXT, version INTEGER, snapshot TEXT,
    PRIMARY KEY (school, name)
)"""


def save_service(
    db: sqlite3.Connection,
    center: FormCenter,
    school: int,
    name: str,
    description: str,
    uuid: str,
    version: int,
) -> None:
    # The pair came from a browser. It is checked before anything is written, so a failure saves nothing.
    schema = center.verify_binding(school, uuid, version)
    with db:
        db.execute(
            "INSERT OR REPLACE INTO service VALUES (?, ?, ?, ?, ?, ?)",
            (school, name, description, uuid, version, json.dumps(schema)),
        )


def services(db: sqlite3.Connection, school: int) -> list[dict[str, Any]]:
    """From the snapshots: publishing the form again changes nothing here, and Form Center may be down."""
    rows = db.execute(
        "SELECT name, description, snapshot FROM service WHERE school = ? ORDER BY name", [school]
    )
    return [
        {"name": name, "description": text, "schema": json.loads(snapshot)} for name, text, snapshot in rows
    ]
