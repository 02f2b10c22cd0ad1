"""The rows that close a list made for printing: totals, head counts, signatures and notes."""

import re
from collections.abc import Sequence
from itertools import filterfalse, takewhile

from spreadsheets.reading.cells import folded, is_blank
from spreadsheets.reading.worksheets import Line

LONGEST = 200
SERIAL_DIGITS = 5

_is_sure = re.compile(
    r"((.{0,12}[班级页])?(合计|总计|小计)|共计|总人数|subtotal|grandtotal)(人数)?(:.*|[(共]?[0-9].*)?"
    r"|(制表|填表|填报|审核|复核|审批|经办|统计)(人|员|日期|时间|单位):.*|制表(:.*)?|(制表|填表|审核)人"
    r"|.{0,8}(签字|签名|盖章|公章)\)?:.*|(prepared|checked|approved|signed)by(:.*)?"
).fullmatch
"""These close a page or a class, wherever they are."""
_is_count = re.compile(
    r"(本班|全班|以上)?(共|[男女]生?|应到|实到)(有|计)?(学生)?:?[0-9]+[人名].*|第[0-9]+页.*"
    r"|total:?(pupils|students|numberof)?:?[0-9]+.*|[0-9]+(pupils|students)(intotal)?"
).fullmatch
_is_sum = re.compile(
    r"(汇总|(学生)?总数|人数|(全?班级?|年级)?(平均[分值]?|均分)|最[高低][分值]|(及格|合格|优秀|优良)(率|人数)"
    r"|total(pupils|students)?|average|(head)?count)(:.*|[0-9].*)?"
).fullmatch
_is_label = re.compile(
    r"(注|备注|说明|注意|班主任|负责人|校长|审核|复核|填表|日期|时间|(打印|导出)(日期|时间|人)"
    r"|notes?|date|signature)(:.*)?|.{0,8}(签字|签名|盖章|公章)\)?"
).fullmatch
_is_figure = re.compile(r"[0-9][0-9.,]*[%人名]?").fullmatch
_has_digit = re.compile("[0-9]").search


def closing_rows(lines: Sequence[Line]) -> set[int]:
    """Their numbers. What could be an answer counts only at the end, and where it is unlike the rest."""
    closing = {line.number for line in lines if _is_sure_line(line)}

    def may_close(line: Line) -> bool:
        return line.number in closing or _is_worded(line) or len(line.filled()) == 1

    tail = list(takewhile(may_close, reversed(lines)))[::-1]
    body = [line for line in lines[: len(lines) - len(tail)] if line.number not in closing]
    if not tail or not body or any(map(_is_worded, body)):
        return closing
    is_numbered = all(_has_digit(_text(line.filled()[0])) for line in body)
    is_full = all(len(line.filled()) > 1 for line in body)
    for at, line in enumerate(tail):
        first, *rest = map(_text, line.filled())
        has_figures = rest and all(map(_is_figure, rest))
        is_unlike = is_numbered or (is_full and not rest) or (has_figures and _is_sum(first))
        if line.number in closing or _is_count(first) or (_is_worded(line) and is_unlike):
            return closing | {each.number for each in tail[at:]}
    return closing


def _is_sure_line(line: Line) -> bool:
    """A row number may have been filled down beside a total."""
    texts = map(_text, filterfalse(is_blank, line.cells))
    first = next(texts, "")
    is_serial = first.isdigit() and len(first) <= SERIAL_DIGITS
    return bool(_is_sure(next(texts, "") if is_serial else first))


def _is_worded(line: Line) -> bool:
    first = _text(next(iter(line.filled()), ""))
    return bool(_is_count(first) or _is_sum(first) or _is_label(first))


def _text(cell: object) -> str:
    return folded(str(cell)[:LONGEST]).removesuffix(".0")
