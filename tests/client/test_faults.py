import pickle
from itertools import islice

import formcenter_client as library
import pytest

from tests.client.conftest import http, success

UUID = "a" * 32
FILE = {"Content_Disposition": "attachment", "Content_Length": 5}


@pytest.fixture
def center(scripted):
    with library.FormCenter(f"{scripted.url}/", "svc-hall", "secret", timeout=2) as center:
        yield center


def refused(status, code, reason="why"):
    return http(status, {"code": code, "msg": "不行", "data": None, "reason": reason})


@pytest.mark.parametrize(
    ("status", "code", "kind"),
    [
        (500, 1, library.ServerError),
        (400, 2, library.ParamError),
        (404, 2, library.NotFound),
        (403, 3, library.Forbidden),
        (401, 4, library.Unauthorized),
        (409, 5, library.Conflict),
        (400, 99, library.Refusal),
    ],
)
def test_each_code_has_its_exception_and_is_not_tried_again(center, scripted, status, code, kind):
    scripted.replies += [refused(status, code)]

    with pytest.raises(library.Refusal) as raised:
        center.schema(1, UUID)

    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), error.code, error.reason, error.message) == (kind, code, "why", "不行")
    assert len(scripted.asked) == 1


@pytest.mark.parametrize(
    "fault", [b"", http(502, b"<html>"), refused(503, 1), refused(429, 2), refused(401, 4, "directory_down")]
)
def test_a_failure_that_may_pass_is_tried_again(center, scripted, fault):
    scripted.replies += [fault, fault, success({"version": 1})]

    assert center.schema(1, UUID) == {"version": 1}


def too_fast(seconds):
    return http(429, {"code": 2, "msg": "太快", "data": None, "reason": "rate_limited"}, Retry_After=seconds)


@pytest.mark.parametrize(("asked", "waited"), [(3, 3), ("Fri, 31 Dec 1999 23:59:59 GMT", 0), (-1, 0)])
def test_retry_after_is_waited_out(monkeypatch, center, scripted, asked, waited):
    pauses = []
    monkeypatch.setattr(library.transport.time, "sleep", pauses.append)
    scripted.replies += [too_fast(asked), success({"version": 1})]

    assert center.schema(1, UUID) == {"version": 1}
    assert pauses == [pytest.approx(waited, abs=0.01)]


def test_a_long_wait_is_left_to_the_caller(center, scripted):
    scripted.replies += [too_fast(60)]

    with pytest.raises(library.TooFast) as raised:
        center.schema(1, UUID)

    assert pickle.loads(pickle.dumps(raised.value)).retry_after == 60


def test_retries_come_to_an_end(center, scripted):
    scripted.replies += [http(504)] * 5

    with pytest.raises(library.Unreachable):
        center.schema(1, UUID)
    assert len(scripted.asked) == 3


def test_a_server_that_hangs_is_given_up_on(scripted):
    scripted.replies += [None]

    with pytest.raises(library.Unreachable, match="timed out"):
        library.FormCenter(scripted.url, "svc-hall", "secret", timeout=0.2, retries=0).schema(1, UUID)


@pytest.mark.parametrize("reply", [http(302, Location="/login"), http(200, b"<html>"), http(200, [1])])
def test_a_foreign_reply_is_neither_followed_nor_saved(center, scripted, reply, tmp_path):
    scripted.replies += [reply, reply]

    with pytest.raises(library.BadReply):
        center.schema(1, UUID)
    with pytest.raises(library.BadReply):
        center.download(1, UUID, UUID, tmp_path / "photo")
    assert (len(scripted.asked), list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize(
    "named", [{"formUuid": UUID, "version": 3}, {"formUuid": "b" * 32, "version": 2}, {}]
)
def test_a_binding_fails_when_the_reply_names_another_pair(center, scripted, named):
    scripted.replies += [success(named)]

    with pytest.raises(library.BindingMismatch):
        center.verify_binding(1, UUID, 2)


def test_a_download_is_written_whole_or_not_at_all(center, scripted, tmp_path):
    photo, broken = tmp_path / "photo", http(200, b"ne", **FILE)
    photo.write_bytes(b"old")
    scripted.replies += [broken] * 4 + [http(200, b"newer", **FILE)]

    with pytest.raises(library.Unreachable):
        center.download(1, UUID, UUID, photo)
    assert photo.read_bytes() == b"old"
    center.download(1, UUID, UUID, photo)
    assert (photo.read_bytes(), list(tmp_path.iterdir())) == (b"newer", [photo])


def test_following_waits_through_a_quiet_time_and_keeps_its_position(center, scripted):
    scripted.replies += [
        success({"items": [{"seq": seq} for seq in seqs], "next": last, "more": False})
        for seqs, last in [([8], 8), ([], 8), ([9], 9)]
    ]

    assert [event["seq"] for event in islice(center.follow(1, UUID, after=7, interval=0), 2)] == [8, 9]
    assert ["after=8" in target for target in scripted.asked] == [False, True, True]
