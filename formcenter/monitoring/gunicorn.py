"""Connects gunicorn to our log and metrics."""

from gunicorn.config import Config
from gunicorn.glogging import Logger

from formcenter.monitoring import metrics
from formcenter.monitoring.request_ids import request_id


class PropagatingLogger(Logger):
    def setup(self, cfg: Config) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


GUNICORN_OPTIONS = {
    "logger_class": PropagatingLogger,
    "post_request": lambda worker, request, environ, response: request_id.set(None),
    "on_starting": lambda arbiter: metrics.share_between_processes(),
    "on_exit": lambda arbiter: metrics.stop_sharing(),
}
