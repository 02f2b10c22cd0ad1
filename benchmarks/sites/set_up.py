"""Runs as a script in another revision's code, and answers each line of JSON with one.

It uses only what every revision's `benchmarks.bench` has had since release 1.0.0.
"""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import django

if __name__ == "__main__":
    django.setup()
    module = import_module("benchmarks.bench")
    bench = module.Bench()

    def logins(count: int, *rights: object) -> list[tuple[int, str, str]]:
        return [(each.id, each.get_username(), module.PASSWORD) for each in bench.people(count, *rights)]

    requests: dict[str, Callable[..., Any]] = {
        "admin": lambda: logins(1, module.Role.SCHOOL_ADMIN, module.Module)[0],
        "students": lambda count: logins(count, module.Role.STUDENT),
        "fill": bench.fill,
    }
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        sys.stdout.write(json.dumps(requests[name](*arguments)) + "\n")
        sys.stdout.flush()
