"""Clients that send and read only as much as a test tells them to."""

import socket
from http.client import HTTPResponse

from tests.servers import Server


def probe_server(*flags, **env):
    env["DJANGO_SETTINGS_MODULE"] = "tests.formcenter.server.probe_settings"
    return Server("--only", "web", *flags, **env)


def begin(server, request_line, *headers, body=b""):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    lines = [f"{request_line} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]
    client.sendall("\r\n".join(lines).encode() + body)
    return client


def login_of(caller):
    return f"Cookie: sessionid={caller.client.cookies['sessionid'].value}"


def reply_to(client):
    """Reads the headers. The connection ends when the reply is closed."""
    with client:
        reply = HTTPResponse(client)
    reply.begin()
    return reply


def endless_export(server, progress):
    return reply_to(begin(server, f"POST /api/form/admin/data/export/endless?progress={progress}"))
