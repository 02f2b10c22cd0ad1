"""Requests on which two class teachers and the pupil all act at once, again after every broken reply."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random
from threading import Event
from typing import Any, Self

from urllib3.exceptions import HTTPError

from benchmarks.bench import Bench
from benchmarks.callers import Browser
from benchmarks.faults.decisions import Move
from benchmarks.faults.load import PAUSE_SECONDS, RETRY_SECONDS
from identity.models import ClassMember, GradeHead, SchoolClass
from identity.models.roles import Role

TRIPS = ("zoo", "farm")
OPTIONS = [{"value": value, "label": value, "quota": 100_000} for value in TRIPS]
FIELDS: list[dict[str, Any]] = [
    {"key": "note", "type": "text", "label": "事由", "searchable": True},
    {"key": "trip", "type": "radio", "label": "去向", "options": OPTIONS},
]
STEPS = [{"name": "班主任", "by": "classTeacher"}, {"name": "年级组长", "by": "gradeHead"}]
DECISIONS = ["approve", "approve", "return", "reject"]
MOST_ROUNDS = 4
"""A request is left as it is after one to so many rounds, so that some still wait at the end."""


class Approvals:
    def __init__(self, bench: Bench, random: Random) -> None:
        self.moves: list[Move] = []
        self.form = bench.publish(FIELDS, settings={"steps": STEPS, "allowEdit": True})
        [pupil], staff = bench.people(1, Role.STUDENT), bench.people(4, Role.TEACHER)
        row = SchoolClass.objects.create(school_id=bench.school_id, name="示例班", grade="一年级")
        ClassMember.objects.create(school_class=row, person=pupil)
        for teacher, head in (staff[:2], staff[2:]):
            ClassMember.objects.create(school_class=row, person=teacher, teaches=True, is_class_teacher=True)
            GradeHead.objects.create(school_id=bench.school_id, grade=row.grade, person=head)
        self._pupil, self._staff = bench.log_in(pupil), {each.id: bench.log_in(each) for each in staff}
        self._random, self._numbers = random, count()
        self._finishing, self._giving_up = Event(), Event()
        self._threads = ThreadPoolExecutor(4)

    def __enter__(self) -> Self:
        self._work = self._threads.submit(self._keep_asking)
        return self

    def __exit__(self, *error: object) -> None:
        self._finishing.set()
        self._giving_up.set()
        self._threads.shutdown()

    def finish(self, seconds: float) -> None:
        self._finishing.set()
        self._work.result(seconds)

    def inboxes(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each item of everyone's inbox, with its owner's id."""
        for person in (self._pupil, *self._staff.values()):
            cursor: str | None = ""
            while cursor is not None:
                page = self._reply(person, "GET", f"inbox?size=100&cursor={cursor}")[0]["data"]
                yield from ((person.user_id, item) for item in page["items"])
                cursor = page["nextCursor"]

    def _keep_asking(self) -> None:
        while not self._finishing.wait(PAUSE_SECONDS):
            body = {
                "formUuid": self.form,
                "values": self._values(),
                "requestId": f"leave-{next(self._numbers)}",
            }
            answer_id = self._reply(self._pupil, "POST", "answer/submit", body)[0]["data"]["answerId"]
            for _ in range(self._random.randint(1, MOST_ROUNDS)):
                self._compete(
                    self._reply(self._pupil, "GET", f"answer/detail?answerId={answer_id}")[0]["data"]
                )

    def _compete(self, item: dict[str, Any]) -> None:
        calls = [
            partial(self._decide, item, self._staff[user_id], self._random.choice(DECISIONS))
            for user_id in item["review"]["waitingFor"]
        ]
        if item["editable"] and self._random.random() < 0.5:  # a correction is quicker, and wins most races
            calls.append(partial(self._correct, item, self._values()))
        self._random.shuffle(calls)
        self.moves += self._threads.map(lambda call: call(), calls)

    def _decide(self, item: dict[str, Any], who: Browser, decision: str) -> Move:
        text = f"comment {next(self._numbers)}"
        return self._move(item, who, "answer/decide", decision, text, {"decision": decision, "comment": text})

    def _correct(self, item: dict[str, Any], values: dict[str, str]) -> Move:
        return self._move(item, self._pupil, "answer/edit", None, values["note"], {"values": values})

    def _move(
        self,
        item: dict[str, Any],
        who: Browser,
        path: str,
        decision: str | None,
        text: str,
        body: dict[str, Any],
    ) -> Move:
        seen = {key: item[key] for key in ("answerId", "revision")}
        reply, repeated = self._reply(who, "POST", path, seen | body)
        return Move(
            item["answerId"], item["revision"], who.user_id, decision, text, reply["code"] == 0, repeated
        )

    def _values(self) -> dict[str, str]:
        return {"note": f"note {next(self._numbers)}", "trip": self._random.choice(TRIPS)}

    def _reply(
        self, who: Browser, method: str, path: str, body: object = None
    ) -> tuple[dict[str, Any], bool]:
        """The first reply that is no outage, and whether the call had to be sent again for it."""
        repeated = False
        while True:
            with suppress(HTTPError):
                if (reply := who.send(method, path, body).json())["code"] != 1:
                    return reply, repeated
            if self._giving_up.wait(RETRY_SECONDS):
                raise RuntimeError(f"Gave up on {path}")
            repeated = True
