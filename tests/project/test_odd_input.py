"""Each valid call, with one part of it at a time replaced by something odd."""

import json
from dataclasses import replace

import pytest

from tests.project.rules import CONSOLE_LISTS, api_rules, get, page_rules
from tests.project.world import strongest, undone

ODD_JSON = [None, True, -1, 2**63 - 1, 1.5, "", "𠮷 %\\'", "x" * 70_000, [], [None], [[]], {}, {"": {}}]
ODD_TEXT = ["", "-1", "9" * 30, "²", "\x00", b"\xff", "𠮷 %\\'", "x" * 5000]
LIST_PARAMETERS = ["q", "p", "o", "_to_field", "id__exact"]


def with_one_odd_part(node, depth=2):
    yield from ODD_JSON
    if depth and isinstance(node, dict):
        yield from (node | {key: odd} for key in node for odd in with_one_odd_part(node[key], depth - 1))
    if depth and isinstance(node, list) and node:
        yield from ([odd, *node[1:]] for odd in with_one_odd_part(node[0], depth - 1))


def odd_calls(call):
    for key in call.query:
        yield from (replace(call, query=call.query | {key: odd}) for odd in ODD_TEXT)
    if call.body and call.content_type == "application/json":
        yield from (replace(call, body=json.dumps(odd)) for odd in with_one_odd_part(json.loads(call.body)))


def crashes(world, calls):
    for call, allowed in calls:
        with undone():
            reply = world.send(strongest(allowed), call.method, call.target, call.body, call.content_type)
        if reply.status_code >= 500:
            yield f"{call.method} {call.target[:150]} {call.body[:200]}"


@pytest.mark.parametrize("share", range(4))
def test_no_odd_part_of_a_call_gives_a_500(world, share):
    calls = [(odd, allowed) for call, allowed in api_rules(world.things)[share::4] for odd in odd_calls(call)]

    assert not (found := "\n".join(crashes(world, calls))), found


def test_no_odd_address_of_a_page_gives_a_500(world):
    calls = [(odd, allowed) for call, allowed in page_rules(world.things) for odd in odd_calls(call)]
    for listed, allowed in CONSOLE_LISTS.items():
        for odd in ("9" * 30, "²", "\x00"):
            calls += [(get(f"/admin/{listed}/", **{key: odd}), allowed) for key in LIST_PARAMETERS]
        calls += [(get(f"/admin/{listed}/{key}/change/"), allowed) for key in ("x", "9" * 30, "%00")]

    assert not (found := "\n".join(crashes(world, calls))), found
