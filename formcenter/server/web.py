"""HTTP: gunicorn, on a socket that the supervisor keeps open across restarts."""

import logging
import socket

from django.core.handlers.wsgi import WSGIHandler
from gunicorn.app.base import BaseApplication
from gunicorn.config import Config

from formcenter.monitoring.gunicorn import GUNICORN_OPTIONS
from formcenter.server.supervisor import GRACE_SECONDS

BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, backlog=BACKLOG)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}"


class WebServer(BaseApplication):
    cfg: Config

    def __init__(self, listener: socket.socket, processes: int, threads: int) -> None:
        self.options = {
            "bind": f"fd://{listener.fileno()}",
            "workers": processes,
            # A threaded worker sends heartbeats from its own loop, so no timeout cuts a long export short.
            "worker_class": "gthread",
            "threads": threads,
            # Well under the usual limit of 1,024 open files. Further connections wait in the backlog.
            "worker_connections": 512,
            "keepalive": 15,
            "graceful_timeout": GRACE_SECONDS,
            "limit_request_line": 8190,
            "preload_app": True,
            "control_socket_disable": True,
            "loglevel": logging.getLevelName(logging.root.level).lower(),
            **GUNICORN_OPTIONS,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        return WSGIHandler()
