"""WeCom and DingTalk group robots. Both take the same text message, and answer 200 even to refuse it."""

import base64
import hmac
import time
from datetime import timedelta
from urllib.parse import urlencode

import orjson

from answers.selectors.missing_people import Collection
from notifications.channels.base import Channel, NoReply, NoReplyReason, Outcome, Withheld
from notifications.channels.http import DeliverySession
from notifications.models import Delivery, Robot
from notifications.notices.pending import is_collecting, period_start

MAX_TEXT_BYTES = 2048
"""WeCom's limit, the lower of the two."""


class RobotChannel(Channel):
    pause = timedelta(seconds=4)  # past 20 a minute, DingTalk shuts a robot out for ten minutes

    def send(self, delivery: Delivery) -> Outcome:
        collection = Collection.for_reminders(delivery.form, delivery.school_id)
        robot = Robot.objects.filter(school_id=delivery.school_id).first()
        if robot is None or not is_collecting(collection) or delivery.time < period_start(collection.period):
            raise Withheld
        return post_to_robot(robot, bytes(delivery.body))


def robot_message(text: str) -> bytes:
    plain = text.replace("<@", "<＠")  # WeCom would take it for a mention
    fitting = plain.encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
    return orjson.dumps({"msgtype": "text", "text": {"content": fitting}})


def post_to_robot(robot: Robot, body: bytes) -> Outcome:
    with DeliverySession() as session:
        reply = session.deliver(_signed_url(robot), body, {})
    if not reply.outcome.delivered:
        return reply.outcome
    try:
        errcode = int(orjson.loads(reply.body)["errcode"])
    except (ValueError, LookupError, TypeError):
        raise NoReply(NoReplyReason.BAD_REPLY) from None
    return Outcome(delivered=errcode == 0, reply=f"errcode {errcode:.12g}")


def _signed_url(robot: Robot) -> str:
    """Signed anew for each try, since DingTalk refuses a timestamp that is an hour old."""
    if not robot.secret:
        return robot.url
    timestamp = time.time_ns() // 1_000_000
    digest = hmac.digest(robot.secret.encode(), f"{timestamp}\n{robot.secret}".encode(), "sha256")
    return f"{robot.url}&{urlencode({'timestamp': timestamp, 'sign': base64.b64encode(digest)})}"
