"""The form that most topics use: twelve fields, eight of them searchable, and answers to it."""

from collections.abc import Iterator
from datetime import date, timedelta
from random import Random
from typing import Any

GRADES = [f"g{number}" for number in range(1, 7)]
CLASSES = [f"c{number}" for number in range(1, 61)]
CLUBS = ["art", "chess", "choir", "drama", "football", "robots", "science", "writing"]
TRAVEL = ["walk", "bus", "car", "bicycle"]
SURNAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨"
FIRST_BIRTHDAY = date(2010, 1, 1)


def _field(
    key: str, kind: str, label: str, values: list[str] | None = None, **more: object
) -> dict[str, Any]:
    options = (
        {"options": [{"value": value, "label": f"{label}{value}"} for value in values]} if values else {}
    )
    return {"key": key, "type": kind, "label": label} | options | more


FIELDS = [
    _field("name", "text", "姓名", searchable=True, required=True),
    _field("grade", "select", "年级", GRADES, searchable=True, required=True),
    _field("class", "select", "班级", CLASSES, searchable=True),
    _field("travel", "radio", "上学方式", TRAVEL, searchable=True),
    _field("clubs", "multiselect", "社团", CLUBS, searchable=True),
    _field("height", "number", "身高", searchable=True, decimals=1),
    _field("birthday", "date", "生日", searchable=True),
    _field("boarder", "switch", "住校", searchable=True),
    _field("contact", "text", "联系电话"),
    _field("address", "text", "住址"),
    _field("arrival", "datetime", "到校时间"),
    _field("remark", "textarea", "备注"),
]

CONDITIONS = {
    "class": "FILLED({grade})",
    "clubs": 'OR({grade} <> "g1", FILLED({travel}))',
    "contact": "OR({boarder}, COUNT({clubs}) > 0)",
    "address": 'OR({travel} <> "walk", {boarder})',
    "arrival": "AND(FILLED({class}), {height} >= 100)",
    "remark": "DAYS(TODAY(), {birthday}) > 365",
}
CHECKS = {
    "name": '{name} <> "无"',
    "clubs": 'NOT(AND(HAS({clubs}, "football"), COUNT({clubs}) > 3))',
    "height": 'AND({height} >= 100, {height} <= IF({grade} = "g1", 190, 220))',
    "birthday": "{birthday} < TODAY()",
    "boarder": 'OR(NOT({boarder}), {travel} = "walk")',
    "arrival": 'HOURS({arrival}, "2026-09-01T06:00") < 3',
}
COMPUTED = {
    "age": "ROUND(DAYS(TODAY(), {birthday}) / 365.25, 1)",
    "idealWeight": "18.5 * ({height} / 100) ^ 2",
    "clubFee": 'COUNT({clubs}) * 120 + IF(HAS({clubs}, "robots"), 80, 0)',
    "busFee": 'IF({travel} = "bus", IF({grade} = "g1", 200, 260), 0)',
    "total": "SUM({clubFee}, {busFee}, IF({boarder}, 1500))",
    "size": 'IF({height} < 130, "S", IF({height} < 155, "M", "L"))',
    "late": '{arrival} > "2026-09-01T07:45"',
    "badge": '{$class} & " " & {name}',
}
SEARCHABLE_RESULTS = ("total", "size")


def fields_with_formulas() -> Iterator[dict[str, Any]]:
    """Every condition holds, since a hidden question would save the time of checking and storing it."""
    for field in map(dict, FIELDS):
        if condition := CONDITIONS.get(field["key"]):
            field["showIf"] = {"formula": condition}
        if check := CHECKS.get(field["key"]):
            field["check"] = {"formula": check, "message": "请核对。"}
        yield field
    for key, formula in COMPUTED.items():
        yield {
            "key": key,
            "type": "computed",
            "label": key,
            "formula": formula,
            "searchable": key in SEARCHABLE_RESULTS,
        }


def values(number: int) -> dict[str, Any]:
    """The same in every run."""
    random = Random(number)
    # Half board, and all of those walk: the worst pair of filters is then "walks" and "does not board".
    boarder = random.random() < 0.5
    return {
        "name": f"{random.choice(SURNAMES)}示例{number}",
        "grade": random.choice(GRADES),
        "class": random.choice(CLASSES),
        "travel": TRAVEL[0] if boarder else random.choice(TRAVEL[1:]),
        "clubs": random.sample(CLUBS, random.randint(1, 3)),
        "height": random.randint(1100, 1800) / 10,
        "birthday": (FIRST_BIRTHDAY + timedelta(random.randrange(2200))).isoformat(),
        "boarder": boarder,
        "contact": f"100{random.randrange(10**8):08d}",
        "address": f"示例市示例区示例路{random.randint(1, 999)}号",
        "arrival": f"2026-09-01T07:{random.randrange(60):02d}",
        "remark": "希望参加课后服务，周三需要提前离校。" * random.randrange(3),
    }
