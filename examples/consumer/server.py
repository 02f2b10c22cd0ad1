"""The hall's routes. Its browser talks only to these, and never holds a key."""

import base64
import hmac
import json
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from formcenter_client import BadWebhook, Conflict, FormCenter, FormCenterError, ParamError, verify_webhook

from . import bindings, inbox

MAX_BODY = 8 * 1024 * 1024


@dataclass(frozen=True)
class Hall:
    center: FormCenter
    webhook_secret: str
    database: Path
    logins: Mapping[str, int]
    """Each person's school, by `name:password`. A real app has its own login here."""


class Refused(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class Server(ThreadingHTTPServer):
    def __init__(self, hall: Hall, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.hall = hall
        with closing(sqlite3.connect(hall.database)) as db:
            db.execute(bindings.TABLE)
            db.execute(inbox.TABLE)


class Handler(BaseHTTPRequestHandler):
    server: Server
    db: sqlite3.Connection

    def do_GET(self) -> None:
        self.dispatch({"/forms": self.catalogue, "/services": self.services, "/events": self.events})

    def do_POST(self) -> None:
        self.dispatch({"/services": self.save, "/webhook": self.webhook})

    def catalogue(self) -> object:
        # Only these two are passed on. The school comes from the login, whatever the query says.
        query = dict(parse_qsl(urlsplit(self.path).query))
        keyword, page = query.get("keyword"), int(query.get("page", 1))
        return self.server.hall.center.catalogue(self.school(), keyword=keyword, page=page)

    def services(self) -> object:
        return bindings.services(self.db, self.school())

    def events(self) -> object:
        return inbox.events(self.db, self.school())

    def save(self) -> object:
        school = self.school()
        if self.headers.get_content_type() != "application/json":  # which another site's form cannot send
            raise Refused(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send application/json.")
        match json.loads(self.body()):
            case {
                "name": str(name),
                "description": str(text),
                "formUuid": str(uuid),
                "version": int(version),
            }:
                bindings.save_service(self.db, self.server.hall.center, school, name, text, uuid, version)
                return {"saved": name}
        raise Refused(HTTPStatus.BAD_REQUEST, "Give name, description, formUuid and version.")

    def webhook(self) -> object:
        message = verify_webhook(self.server.hall.webhook_secret, self.headers, self.body())
        outcome = inbox.receive(self.db, self.server.hall.center, message)
        self.log_message("%s %s: %s", message["type"], message["eventId"], outcome)
        return {"outcome": outcome}

    def school(self) -> int:
        given = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
        for login, school in self.server.hall.logins.items():
            if hmac.compare_digest(login.encode(), given):
                return school
        raise Refused(HTTPStatus.UNAUTHORIZED, "Log in.")

    def body(self) -> bytes:
        size = int(self.headers.get("Content-Length", 0))
        if not 0 <= size <= MAX_BODY:
            raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The body is too large.")
        return self.rfile.read(size)

    def dispatch(self, routes: Mapping[str, Callable[[], object]]) -> None:
        try:
            if (route := routes.get(urlsplit(self.path).path)) is None:
                raise Refused(HTTPStatus.NOT_FOUND, f"Try {', '.join(routes)}.")
            with closing(sqlite3.connect(self.server.hall.database)) as self.db:
                self.reply(HTTPStatus.OK, route())
        except Refused as refused:
            self.reply(refused.status, {"error": str(refused)})
        except (ValueError, BadWebhook, ParamError, Conflict) as error:
            self.reply(HTTPStatus.BAD_REQUEST, {"error": str(error)})
        except FormCenterError as error:
            self.log_error("%r", error)
            self.reply(
                HTTPStatus.BAD_GATEWAY, {"error": "Form Center could not confirm this. Nothing was saved."}
            )

    def reply(self, status: HTTPStatus, document: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json; charset=utf-8")
        if status == HTTPStatus.UNAUTHORIZED:
            self.send_header("WWW-Authenticate", 'Basic realm="hall"')
        self.end_headers()
        self.wfile.write(json.dumps(document, ensure_ascii=False).encode() + b"\n")
