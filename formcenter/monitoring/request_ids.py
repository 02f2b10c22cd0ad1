"""The id that links a reply to the log lines of its request, and of the tasks that it started."""

import re
from contextvars import ContextVar
from random import getrandbits

HEADER = "X-Request-ID"
WELL_FORMED = re.compile("[A-Za-z0-9_-]{8,64}")

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def request_id_from(offered: str) -> str:
    # The id is no secret, so this avoids the system call of `secrets`. Python reseeds after a fork.
    return offered if WELL_FORMED.fullmatch(offered) else f"{getrandbits(128):032x}"
