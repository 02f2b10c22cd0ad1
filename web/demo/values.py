"""What the demo's people answer: one function for each built-in template."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import Any, TypeVar

from django.utils import timezone
from PIL import Image, ImageDraw

from web.demo.people import Family

Values = dict[str, Any]
T = TypeVar("T")

LEAVES = {
    "fever": ("sick", "感冒发烧，医生建议在家休息。"),
    "stomach": ("sick", "肠胃不适，上午去医院检查。"),
    "dentist": ("sick", "预约了牙科复诊。"),
    "wedding": ("personal", "回老家参加亲人的婚礼。"),
    "trip": ("personal", "全家外出旅行。"),
    "contest": ("school", "代表学校参加区机器人比赛。"),
}
REPAIRS = {
    "projector": (["teaching", "2"], "203 教室", "media", "soon", "投影仪画面偏色，后排看不清。"),
    "chair": (["teaching", "1"], "105 教室", "furniture", "normal", "靠窗第三排的椅子腿松动。"),
    "light": (["teaching", "3"], "301 教室", "power", "soon", "黑板上方的灯管一直闪。"),
    "tap": (["labs", "3"], "化学实验室", "water", "soon", "讲台水龙头关不紧，一直滴水。"),
    "socket": (["dorm", "2"], "走廊东侧", "power", "danger", "插座面板脱落，已贴上警示。"),
    "fan": (["canteen"], "一楼", "climate", "normal", "吊扇转动时有异响。"),
    "net": (["sports"], "篮球场北侧", "other", "normal", "篮网破损。"),
}
COMMENTS = ("希望多讲几道例题。", "小组讨论很有意思。", "板书可以再大一点。", "", "", "")


@dataclass(frozen=True)
class Respondent:
    """A family that is filling in one form."""

    family: Family
    time: datetime
    random: Random
    upload: Callable[[str, bytes], Values]

    def pick(self, weights: dict[T, int]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]


def health_check(respondent: Respondent) -> Values:
    return {"temperature": respondent.random.randint(361, 369) / 10, "unwell": False, "attending": True}


def fever(respondent: Respondent) -> Values:
    random = respondent.random
    return {
        "temperature": round(random.uniform(37.3, 38.6), 1),
        "unwell": True,
        "symptoms": ["fever", random.choice(["cough", "stomach"])],
        "sawDoctor": random.random() < 0.6,
        "attending": False,
    }


def uniform_order(respondent: Respondent) -> Values:
    if respondent.random.random() < 0.1:
        return {"orders": False}
    return {
        "orders": True,
        "cut": respondent.pick({"boys": 1, "girls": 1}),
        "size": respondent.pick({"140": 2, "150": 6, "160": 7, "170": 3, "180": 1}),
        "summer": respondent.pick({1: 2, 2: 3}),
        "autumn": respondent.pick({0: 1, 1: 4, 2: 2}),
        "winter": respondent.pick({0: 2, 1: 3}),
    }


def club_sign_up(respondent: Respondent) -> Values:
    return {
        "club": respondent.pick(
            {"robotics": 8, "basketball": 6, "choir": 4, "drama": 3, "calligraphy": 3, "go": 2}
        ),
        "experience": respondent.pick({"none": 5, "some": 3, "years": 1}),
        "adjustable": respondent.random.random() < 0.7,
    }


def trip_consent(respondent: Respondent) -> Values:
    signed = {
        "guardianName": respondent.family.parent.name,
        "phone": respondent.family.phone,
        "signature": [respondent.upload("签名.png", _scribble(respondent.random))],
    }
    if respondent.random.random() < 0.12:
        return {"consent": "no", "whyNot": "当天家里已有安排。"} | signed
    needs = respondent.pick({(): 12, ("carsick",): 3, ("allergy",): 1, ("carsick", "diet"): 1})
    return {"consent": "yes", "needs": list(needs)} | signed


def leave_request(why: str, starts_in: int, days: int, respondent: Respondent) -> Values:
    """`starts_in` is in days from today."""
    kind, reason = LEAVES[why]
    start = timezone.localdate() + timedelta(starts_in)
    return {
        "kind": kind,
        "reason": reason,
        "start": f"{start}T08:00",
        "end": f"{start + timedelta(days - 1)}T17:00",
        "leavesCampus": True,
        "pickup": respondent.pick({"guardian": 4, "alone": 1}),
        "phone": respondent.family.phone,
    }


def repair_request(what: str, respondent: Respondent) -> Values:
    keys = ("place", "room", "category", "urgency", "detail")
    return dict(zip(keys, REPAIRS[what], strict=True))


def teaching_feedback(random: Random, usual_stars: float) -> Values:
    aspects = ("clear", "pace", "feedback", "fair")
    return {
        **{aspect: min(max(round(random.gauss(usual_stars, 0.7)), 1), 5) for aspect in aspects},
        "homework": random.choices(("light", "right", "heavy"), (1, 6, 3))[0],
        "comment": random.choice(COMMENTS),
    }


def quiz(respondent: Respondent) -> Values:
    return {
        "smoke": respondent.pick({"a": 1, "b": 12, "c": 1}),
        "water": respondent.pick({"a": 1, "b": 4, "c": 7}),
        "cycling": respondent.pick({"a": 3, "b": 1}),
        "online": list(respondent.pick({"abd": 6, "bd": 3, "abcd": 1})),
        "fireNumber": respondent.pick({"119": 10, "110": 1}),
    }


def marks(random: Random) -> Values:
    level = random.randint(65, 90)
    return {subject: level + random.randint(-20, 20) / 2 for subject in ("chinese", "math", "english")}


def _scribble(random: Random) -> bytes:
    image, png = Image.new("L", (360, 120), "white"), io.BytesIO()
    points = [(x + random.randint(-25, 25), random.randint(25, 95)) for x in range(50, 320, 14)]
    ImageDraw.Draw(image).line(points, fill="black", width=3, joint="curve")
    image.save(png, "PNG")
    return png.getvalue()
