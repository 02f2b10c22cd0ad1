import pytest

from formcenter import overload
from formcenter.overload import RetrySchedule


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(overload, "monotonic", lambda: now[0])
    return now


def test_a_crowd_is_spread_out_up_to_the_longest_wait(clock):
    schedule = RetrySchedule("busy", returns_per_second=4, longest_wait=120)

    waits = [schedule.next_wait() for _ in range(1000)]

    assert [waits[n] for n in (0, 3, 39, 399, 999)] == [1, 1, 10, 100, 120]


def test_the_wait_is_short_again_once_the_crowd_has_returned(clock):
    schedule = RetrySchedule("busy", returns_per_second=4)
    for _ in range(40):
        schedule.next_wait()

    clock[0] += 10

    assert schedule.next_wait() == 1


def test_the_log_has_one_line_in_ten_seconds_with_the_count(clock, caplog):
    schedule = RetrySchedule("busy", returns_per_second=4)

    for _ in range(21):
        schedule.next_wait()
        clock[0] += 0.5

    assert [line.facts for line in caplog.records] == [
        {"reason": "busy", "refused": 1, "retry_after": 1},
        {"reason": "busy", "refused": 20, "retry_after": 1},
    ]
