"""Events from Form Center, each kept once."""

import json
import sqlite3
from contextlib import suppress
from typing import Any

from formcenter_client import Event, FormCenter, NotFound, Webhook

TABLE = """
CREATE TABLE IF NOT EXISTS event (
    school INTEGER, form_uuid TEXT, seq INTEGER, grant_version INTEGER, id TEXT UNIQUE, body TEXT,
    PRIMARY KEY (school, form_uuid, seq)
)"""
ERASE = """
UPDATE event SET body = json_set(body, '$.answer', NULL)
WHERE school = ? AND form_uuid = ? AND json_extract(body, '$.answerId') = ?"""


def receive(db: sqlite3.Connection, center: FormCenter, message: Webhook) -> str:
    """Keep a verified message if it is news, and say what became of it."""
    if not message["type"].startswith("answer."):
        return "ignored"
    stream = (message["schId"], message["formUuid"])
    last_seq, newest_grant = db.execute(
        "SELECT coalesce(max(seq), 0), coalesce(max(grant_version), 0) FROM event "
        "WHERE school = ? AND form_uuid = ?",
        stream,
    ).fetchone()
    if message["grantVersion"] < newest_grant:
        return "outdated"  # made under a grant that has since been revoked or renewed
    missed: list[Event] = []
    if message["seq"] > last_seq + 1:
        # Nothing is sent for the time without a grant, but the feed has it for an app that may read.
        with suppress(NotFound):
            missed = [
                event for event in center.changes(*stream, after=last_seq) if event["seq"] < message["seq"]
            ]
    with db:
        for event in missed:
            _keep(db, event, None)
        return "kept" if _keep(db, message, message["grantVersion"]) else "repeat"


def _keep(db: sqlite3.Connection, event: Event | Webhook, grant_version: int | None) -> bool:
    if event["erased"]:
        db.execute(ERASE, (event["schId"], event["formUuid"], event["answerId"]))
    row = (
        event["schId"],
        event["formUuid"],
        event["seq"],
        grant_version,
        event["eventId"],
        json.dumps(event),
    )
    return db.execute("INSERT OR IGNORE INTO event VALUES (?, ?, ?, ?, ?, ?)", row).rowcount == 1


def events(db: sqlite3.Connection, school: int) -> list[Any]:
    rows = db.execute("SELECT body FROM event WHERE school = ? ORDER BY form_uuid, seq", [school])
    return [json.loads(body) for (body,) in rows]
