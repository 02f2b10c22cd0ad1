from datetime import date, time, timedelta
from datetime import datetime as moment

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spreadsheets.reading.cells import (
    BadCell,
    as_bool,
    as_date,
    as_datetime,
    as_number,
    as_text,
    as_time,
    is_blank,
)

MORNING = moment.fromisoformat("2026-09-01T09:30")

SPELLINGS = [
    (
        as_text,
        "20260001",
        [20260001, 20260001.0, "20260001.0", " ２０２６０００１\u3000", "\u202d20260001\u202c"],
    ),
    (as_text, "高一（1）班", ["高一（１）班\u00a0"]),
    (as_text, "007", ["007"]),
    (as_text, "1e5", ["1e5"]),
    (as_text, "1.0", ["1.0"]),
    (as_text, "0.3", [0.1 + 0.2]),
    (as_text, "0.00001", [1e-5]),
    (as_text, "2026-09-01", [date(2026, 9, 1), moment.fromisoformat("2026-09-01")]),
    (as_text, "", [None, " "]),
    (
        as_number,
        1234.5,
        [1234.5, "1234.5", "1,234.5", "１，２３４．５", " +1234.50 ", "1 234.5", "1.2345E+3"],
    ),
    (as_number, -5, [-5.0, "-5", "−5", "－５"]),
    (as_number, 0.3, [0.1 + 0.2, "0.30000000000000004", ".3"]),
    (as_bool, True, [True, 1, 1.0, "是", " 是 ", "√", "✔️", "YES", "Ｙ", "true"]),
    (as_bool, False, [False, 0, "否", "×", "No", "FALSE", "0"]),
    (
        as_date,
        date(2026, 9, 1),
        [
            *(date(2026, 9, 1), moment.fromisoformat("2026-09-01"), 46266, 46266.0, "46266", 20260901.0),
            *("2026-09-01", "2026/9/1", "2026.9.1", "2026年9月1日", "2026 年 9 月 1 号", "２０２６／９／１"),
            *("20260901", "2026/9/1 0:00"),
        ],
    ),
    (
        as_date,
        date(2026, 9, 1),
        [
            *("1 Sep 2026", "01-Sep-2026", "01SEP2026", "1/sep/2026", "1. September 2026", "2026-Sep-01"),
            *("September 1, 2026", "Sept. 1st 2026", "Sep-01-2026", "Sep 1,2026", "1st of September, 2026"),
            *("Tue, 1 Sep 2026", "Tuesday, September 1, 2026", "1 Sep 2026 (Tues)", "2026年9月1日 星期二"),
        ],
    ),
    (
        as_datetime,
        MORNING,
        ["1 Sep 2026 09:30", "Sep 1, 2026, 9:30 AM", "Sep 1, 2026 at 9:30 a.m.", "01SEP2026:09:30:00"],
    ),
    (as_time, time(15), ["3pm", "3 P.M."]),
    (as_date, date(2026, 12, 25), ["25/12/2026", "12/25/2026"]),
    (as_date, date(2026, 4, 4), ["04/04/2026"]),
    (
        as_datetime,
        MORNING,
        [
            *(MORNING, MORNING - timedelta(milliseconds=1), 46266.395833333),
            *("2026-09-01T09:30", "2026/9/1 9:30:00", "2026年9月1日9时30分", "2026/9/1 9:30 AM"),
        ],
    ),
    (
        as_time,
        time(15, 30),
        [time(15, 30), timedelta(hours=15.5), 15.5 / 24, moment.fromisoformat("1899-12-30T15:30")],
    ),
    (as_time, time(15, 30), ["15:30", "１５：３０", "15:30:00", "3:30 PM", "下午3点30分"]),
    (as_time, time(0, 5), ["0:05", "12:05 am"]),
]


@pytest.mark.parametrize(
    ("read", "meant", "cell"), [(read, meant, cell) for read, meant, cells in SPELLINGS for cell in cells]
)
def test_each_spelling_means_the_same(read, meant, cell):
    assert (read(cell), type(read(cell))) == (meant, type(meant))


@pytest.mark.parametrize(
    ("read", "cell", "cause"),
    [
        (as_text, 1.10101201003074e17, "末尾几位已经丢失"),
        (as_text, 110101201003074000, "末尾几位已经丢失"),
        (as_text, "1.10101E+17", "末尾几位已经丢失"),
        (as_number, "110101201003074518", "位数过多"),
        *((as_number, cell, "不是数字") for cell in ("1,5", "1.234,5", "NaN", "1e400", "1_0", True, MORNING)),
        *((as_number, cell, "是百分数") for cell in ("12%", "12.5 ％")),
        *((as_date, cell, "四位数的年份") for cell in ("1-Sep-26", "Sep 1, 26", "1 Sep", "Sep-26")),
        *(
            (as_date, cell, "不是有效日期")
            for cell in ("Sep 2026", "Sep 12026", "31 Sep 2026", "1 Sepia 2026")
        ),
        (as_bool, "也许", "无法判断"),
        (as_bool, 2, "无法判断"),
        (as_date, "03/04/2026", "哪个数是月份"),
        (as_date, "2026/9/1 9:30", "只需要日期"),
        *(
            (as_date, cell, "不是有效日期")
            for cell in ("2026-02-30", "26/9/1", "9月1日", "2026-09", 2026, True)
        ),
        (as_datetime, "2026-09-01T09:30Z", "不是有效时间"),
        *(
            (as_time, cell, "不是有效时间")
            for cell in ("24:00", "9:60", "9", 9.3, MORNING, timedelta(days=1))
        ),
    ],
)
def test_what_is_ambiguous_or_lost_is_refused_with_its_cause(read, cell, cause):
    with pytest.raises(BadCell, match=cause):
        read(cell)


def test_spaces_that_cannot_be_seen_are_blank_but_zero_is_not():
    assert [is_blank(cell) for cell in (None, "", " \u3000\u200b", 0, False)] == [
        True,
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("read", [as_text, as_number, as_bool, as_date, as_datetime, as_time])
@given(cell=st.text("0123456789-/.:, e年月日", max_size=20) | st.floats() | st.datetimes() | st.times())
def test_a_cell_is_read_or_refused_by_name(read, cell):
    try:
        outcome = read(cell)
    except BadCell as fault:
        outcome = fault.message

    assert outcome is not None
