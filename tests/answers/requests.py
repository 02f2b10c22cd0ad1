"""A leave form with a request at each stage, and an answer from before it had steps."""

from types import SimpleNamespace

from identity.models.roles import Role
from tests.answers.wire import at, detail
from tests.callers import ok
from tests.factories import field

REASON = "示例病情"


def decide(caller, answer, decision="approve", **more):
    revision = ok(caller.get("answer/detail", answerId=answer))["revision"]
    return ok(caller.post("answer/decide", answerId=answer, revision=revision, decision=decision, **more))


def requests_at_each_stage(admin, person):
    first, second = person(Role.TEACHER, name="示例班主任"), person(Role.TEACHER, name="示例组长")
    pupil = person(Role.STUDENT, name="示例学生")
    form = admin.publish(
        field("start", "datetime", label="开始时间", searchable=True),
        field("end", "date", label="结束日期", searchable=True),
        field("reason", "textarea", label="事由", sensitive=True),
        field("proof", "upload", label="证明", sensitive=True),
    )

    def send(day, start="2026-03-09T08:00", end="2026-03-09"):
        with at(f"2026-03-{day:02}T09:00"):
            return pupil.answer(form, start=start, end=end, reason=REASON)

    plain = send(1)
    steps = [{"name": "初审", "by": {"people": [first.id]}}, {"name": "复审", "by": {"people": [second.id]}}]
    ok(admin.change(form, settings={"steps": steps}))
    fresh, passed, returned, approved, rejected = (send(day) for day in range(2, 7))
    with at("2026-03-07T10:30"):
        decide(first, passed)
        decide(first, returned, "return", comment="请补充")
        decide(first, approved, comment="=1+1\n注意安全")
        decide(second, approved)
        decide(first, rejected, "reject")
    assert detail(admin, plain)["review"] is None
    return SimpleNamespace(**locals())
