"""The rows that close a list made for printing: totals, head counts, signatures and notes."""

import re
from collections.abc import Sequence
from itertools import takewhile

from spreadsheets.reading.cells import folded, is_blank
from spreadsheets.reading.worksheets import Line

_is_sure = re.compile(
    r"(.{0,12}(合计|总计|小计)|共计|总人数|subtotal|grandtotal)(人数)?(:.*|[(共]?[0-9].*)?"
    r"|(制表|填表|填报|审核|复核|审批|经办|统计)(人|员|日期|时间|单位)?:.*|制表人?"
    r"|.{0,8}(签字|签名|盖章|公章)\)?:.*|(prepared|checked|approved|signed)by(:.*)?",
    re.DOTALL,
).fullmatch
"""These close a page or a class, wherever they are."""
_is_likely = re.compile(
    r"(汇总|总数|人数|(平均|最高|最低)[分值]|totals?|count|headcount)(:.*|[0-9].*)?"
    r"|total(pupils|students|numberof).*|[0-9]+(pupils|students)(intotal)?"
    r"|(本班|全班|以上)?(共|[男女]生?|应到|实到)(有|计)?(学生)?:?[0-9]+[人名].*"
    r"|(注|备注|说明|注意|班主任|负责人|校长|日期|时间|(打印|导出)(日期|时间|人)|notes?|date|signature):.*"
    r"|.{0,8}(签字|签名|盖章|公章)\)?|第[0-9]+页.*",
    re.DOTALL,
).fullmatch
"""These could be someone's answer, so they count only at the end, and only if no row above reads so."""
LONGEST = 200


def closing_rows(lines: Sequence[Line]) -> set[int]:
    """Their numbers."""
    closing = {line.number for line in lines if _is_sure(_lead(line, past_numbers=True))}
    body = [line for line in lines if line.number not in closing]
    is_wide = any(len(_filled(line)) > 1 for line in body)

    def may_close(line: Line) -> bool:
        return (
            line.number in closing or bool(_is_likely(_lead(line))) or (is_wide and len(_filled(line)) == 1)
        )

    tail = list(takewhile(may_close, reversed(lines)))[::-1]
    above = lines[: len(lines) - len(tail)]
    if not above or any(_is_likely(_lead(line)) for line in above if line.number not in closing):
        return closing
    starts = (at for at, line in enumerate(tail) if line.number in closing or _is_likely(_lead(line)))
    return closing | {line.number for line in tail[next(starts, len(tail)) :]}


def _filled(line: Line) -> list[object]:
    return [cell for cell in line.cells if not is_blank(cell)]


def _lead(line: Line, past_numbers: bool = False) -> str:
    """Its first cell. A row number may have been filled down beside a total."""
    texts = (str(cell)[:LONGEST] for cell in line.cells if not is_blank(cell))
    first = next(texts, "")
    if past_numbers and first.removesuffix(".0").isdigit() and len(first) < 6:
        first = next(texts, first)
    return folded(first)
