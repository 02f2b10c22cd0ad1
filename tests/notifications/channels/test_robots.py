import base64
import hashlib
import hmac
import json
import time
from urllib.parse import parse_qsl, urlsplit

import pytest

from identity.models import AuditEntry
from identity.models.roles import Role
from notifications.channels.robot import robot_message
from notifications.models import Delivery, Robot
from tests.access.console import act, page, rows, save
from tests.callers import ok, refusal
from tests.notifications.dispatching import deliveries, send_due, send_without_waiting
from tests.notifications.families import ask_pupils, remind, seat
from tests.notifications.receiver import answers

ROBOTS = "events/robot/"
WECOM, DINGTALK = "/cgi-bin/webhook/send?key=hidden-token", "/robot/send?access_token=hidden-token"


@pytest.fixture
def add_robot(admin, receiver):
    receiver.usually = answers(200, b'{"errcode":0,"errmsg":"ok"}')
    return lambda target, secret="": save(admin, f"{ROBOTS}add/", url=receiver.url + target, secret=secret)


def test_the_group_gets_counts_by_class_and_no_names(settings, admin, student, family, receiver, add_robot):
    settings.EMAIL_URL = ""
    seat("一班", family.elder, family.younger)
    add_robot(WECOM)
    form = ask_pupils(admin)

    assert [ok(remind(admin, form))["robot"] for _ in range(2)] == [True, False]
    send_due()

    [post] = receiver.posts
    text = "【表单中心】已提醒 3 人填写《春游同意书》\n一班: 2"
    assert (post.target, post.json) == (WECOM, {"msgtype": "text", "text": {"content": text}})
    assert deliveries("state", "last_reply") == [("delivered", "errcode 0")]
    replay = admin.post("admin/form-access/deliveries/replay", deliveryIds=[Delivery.objects.get().id.hex])
    assert refusal(replay)[2] == "not_replayable"


def test_dingtalk_gets_a_fresh_signature(admin, student, receiver, add_robot):
    add_robot(DINGTALK, secret="SECexample")

    ok(remind(admin, ask_pupils(admin)))
    send_due()

    query = dict(parse_qsl(urlsplit(receiver.posts[0].target).query))
    expected = hmac.new(b"SECexample", query["timestamp"].encode() + b"\nSECexample", hashlib.sha256)
    assert (query["access_token"], base64.b64decode(query["sign"])) == ("hidden-token", expected.digest())
    assert int(query["timestamp"]) == pytest.approx(time.time() * 1000, abs=60_000)


@pytest.mark.parametrize(
    ("reply", "noted"),
    [
        (answers(200, b'{"errcode":93000,"errmsg":"invalid webhook url"}'), "errcode 93000"),
        (answers(200, b"<html>log in to the network</html>"), "bad_reply"),
        (answers(200, b'{"errcode":null}'), "bad_reply"),
        (answers(200, b"[]"), "bad_reply"),
        (answers(502, b'{"errcode":0}'), "HTTP 502"),
    ],
)
def test_only_errcode_0_is_success(admin, student, receiver, add_robot, reply, noted):
    add_robot(WECOM)
    receiver.script = [reply]
    ok(remind(admin, ask_pupils(admin)))

    send_due()
    assert deliveries("state", "last_reply") == [("pending", noted)]
    send_without_waiting()

    assert deliveries("state", "tries") == [("delivered", 2)]


def test_a_robot_gets_fewer_than_twenty_a_minute_from_all_forms_together(
    admin, student, receiver, add_robot, later
):
    add_robot(WECOM)
    for _ in range(25):
        ok(remind(admin, ask_pupils(admin)))
    start = time.monotonic()

    for _ in range(60):
        send_due()
        later(seconds=1)

    minutes = 1 + (time.monotonic() - start) / 60
    assert 10 <= len(receiver.posts) < 20 * minutes


def test_a_long_text_is_cut_between_characters_and_mentions_nobody():
    content = json.loads(robot_message("<@all>" + "班" * 1000))["text"]["content"]

    assert content == "<＠all>" + "班" * 680


def test_counts_of_a_form_that_has_closed_are_withheld(admin, student, receiver, add_robot):
    add_robot(WECOM)
    form = ask_pupils(admin)
    ok(remind(admin, form))
    ok(admin.post(f"admin/forms/{form}/disable"))

    send_due()

    assert (receiver.posts, deliveries("state")) == ([], ["withheld"])


@pytest.mark.parametrize(
    ("target", "secret"),
    [("/other/app?key=1", ""), ("/robot/send", ""), (f"{DINGTALK}#a", ""), (WECOM, "SEC1")],
)
def test_only_a_robots_address_is_taken(add_robot, target, secret):
    assert 'role="alert"' in add_robot(target, secret)
    assert not Robot.objects.exists()


def test_a_robots_host_must_be_listed(settings, add_robot):
    settings.WEBHOOK_HOSTS = []

    assert "FORMCENTER_WEBHOOK_HOSTS" in add_robot(WECOM)


def test_token_and_secret_are_never_shown_logged_or_audited(caplog, admin, student, receiver, add_robot):
    caplog.set_level("DEBUG")
    shown = add_robot(WECOM, "SEChidden") + add_robot(DINGTALK, "SEChidden")
    receiver.usually = answers(200, b'{"errcode":300001,"errmsg":"no such hidden-token"}')
    ok(remind(admin, ask_pupils(admin)))
    send_due()

    shown += act(admin, ROBOTS, "test", Robot.objects.get()) + page(admin, "events/delivery/")
    shown += page(admin, f"{ROBOTS}{Robot.objects.get().pk}/change/")
    shown += caplog.text + str(list(AuditEntry.objects.values()))

    assert "未接收测试消息：errcode 300001" in shown
    assert "hidden-token" not in shown
    assert "SEChidden" not in shown


def test_a_robot_is_its_own_schools(admin, other_admin, person, other_school, add_robot):
    add_robot(WECOM)
    person(Role.STUDENT, school=other_school)

    act(other_admin, ROBOTS, "remove", Robot.objects.get())

    assert (rows(other_admin, ROBOTS), len(rows(admin, ROBOTS))) == ([], 1)
    assert ok(remind(other_admin, ask_pupils(other_admin)))["robot"] is False
    act(admin, ROBOTS, "remove", Robot.objects.get())
    assert not Robot.objects.exists()
