"""The HTTP session that CAS and UserBase share."""

from formcenter.backends.http import DeadlineSession

platform_http = DeadlineSession(seconds=2.9, calls_at_once=32)
