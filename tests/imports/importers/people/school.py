"""A small school that came in from a list, and ways to read it back."""

from identity.actions.snapshot import read_snapshot
from identity.selectors.rosters import list_members, members

SCHOOL = """编号,姓名,身份,班级,家长姓名,家长电话
S0001,示例甲,学生,一(1)班,示例父、示例母,13800000001、13900000001
S0002,示例乙,学生,一(1)班,乙父,13800000002
S0003,示例丙,学生,一(2)班,,
T1,示例师,教师,一(1)班、一(2)班,,
"""


def state(school, number):
    return read_snapshot(school.id, [number])[number].state


def numbered(school):
    return {each.number: each for each in list_members(members(school.id)) if each.number}


def everyone(school):
    return {number: state(school, number) for number in numbered(school)}


def places(school):
    """The name and class of each pupil."""
    return {number: (each.name, *each.classes) for number, each in everyone(school).items() if each.is_pupil}


def guardians(school, number):
    user_ids = state(school, number).guardians
    return {each.number: each.name for each in numbered(school).values() if each.user_id in user_ids}
