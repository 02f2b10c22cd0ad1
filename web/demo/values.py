"""What the demo's people answer, one function for each ready template."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import Any, TypeVar

from PIL import Image, ImageDraw

from web.demo.people import Family

Values = dict[str, Any]
T = TypeVar("T")

LEAVES = (
    ("sick", "感冒发烧，医生建议在家休息。"),
    ("sick", "肠胃不适，上午去医院检查。"),
    ("sick", "预约了牙科复诊。"),
    ("personal", "回老家参加亲人的婚礼。"),
    ("school", "代表学校参加区机器人比赛。"),
)
FAULTS = (
    (["teaching", "2"], "203 教室", "media", "soon", "投影仪画面偏色，后排看不清。"),
    (["teaching", "1"], "105 教室", "furniture", "normal", "靠窗第三排的椅子腿松动。"),
    (["labs", "3"], "化学实验室", "water", "soon", "讲台水龙头关不紧，一直滴水。"),
    (["dorm", "2"], "走廊东侧", "power", "danger", "插座面板脱落，已贴上警示。"),
    (["canteen"], "二号窗口", "climate", "normal", "吊扇转动时有异响。"),
    (["sports"], "篮球场北侧", "other", "normal", "篮网破损。"),
)
COMMENTS = ("希望多讲几道例题。", "小组讨论很有意思。", "板书可以再大一点。", "", "", "")


@dataclass(frozen=True)
class Sitting:
    """One family at one form."""

    family: Family
    time: datetime
    random: Random
    upload: Callable[[str, bytes], Values]

    def pick(self, weights: dict[T, int]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]


def health_check(sitting: Sitting) -> Values:
    random = sitting.random
    if random.random() < 0.94:
        return {"temperature": round(random.gauss(36.5, 0.2), 1), "unwell": False, "attending": True}
    return {
        "temperature": round(random.uniform(37.3, 38.6), 1),
        "unwell": True,
        "symptoms": ["fever", random.choice(["cough", "stomach"])],
        "sawDoctor": random.random() < 0.6,
        "attending": False,
    }


def club_sign_up(sitting: Sitting) -> Values:
    return {
        "club": sitting.pick(
            {"robotics": 8, "basketball": 6, "choir": 4, "drama": 3, "calligraphy": 3, "go": 2}
        ),
        "experience": sitting.pick({"none": 5, "some": 3, "years": 1}),
        "adjustable": sitting.random.random() < 0.7,
    }


def trip_consent(sitting: Sitting) -> Values:
    signed = {
        "guardianName": sitting.family.parent.name,
        "phone": sitting.family.phone,
        "signature": [sitting.upload("签名.png", _scribble(sitting.random))],
    }
    if sitting.random.random() < 0.12:
        return {"consent": "no", "whyNot": "当天家里已有安排。"} | signed
    needs = sitting.pick({(): 12, ("carsick",): 3, ("allergy",): 1, ("carsick", "diet"): 1})
    return {"consent": "yes", "needs": list(needs)} | signed


def leave_request(sitting: Sitting) -> Values:
    kind, reason = sitting.random.choice(LEAVES)
    start = sitting.time.date() + timedelta(days=1)
    return {
        "kind": kind,
        "reason": reason,
        "start": f"{start}T08:00",
        "end": f"{start + timedelta(days=sitting.pick({0: 4, 1: 2, 2: 1}))}T17:00",
        "leavesCampus": True,
        "pickup": sitting.pick({"guardian": 4, "alone": 1}),
        "phone": sitting.family.phone,
    }


def repair_request(sitting: Sitting) -> Values:
    keys = ("place", "room", "category", "urgency", "detail")
    return dict(zip(keys, sitting.random.choice(FAULTS), strict=True))


def teaching_feedback(sitting: Sitting) -> Values:
    agreement = {"4": 6, "3": 5, "2": 2, "1": 1}
    return {
        "subject": sitting.pick({"chinese": 3, "math": 4, "english": 3, "history": 1}),
        "aspects": {aspect: sitting.pick(agreement) for aspect in ("clear", "pace", "feedback", "fair")},
        "homework": sitting.pick({"light": 1, "right": 6, "heavy": 3}),
        "overall": sitting.pick({5: 5, 4: 6, 3: 2, 2: 1}),
        "more": sitting.random.sample(["examples", "discussion", "practice", "questions"], 4),
        "comment": sitting.random.choice(COMMENTS),
    }


def _scribble(random: Random) -> bytes:
    image, png = Image.new("L", (360, 120), "white"), io.BytesIO()
    points = [(x + random.randint(-25, 25), random.randint(25, 95)) for x in range(50, 320, 14)]
    ImageDraw.Draw(image).line(points, fill="black", width=3, joint="curve")
    image.save(png, "PNG")
    return png.getvalue()
