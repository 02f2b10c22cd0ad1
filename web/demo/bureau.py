"""The demo's education bureau, and its collection from the demo school and four more."""

from datetime import datetime

from answers.actions.bulk import store_answers
from answers.actions.manage import set_status
from answers.actions.submit import checked_answer
from answers.models import Status
from forms_app.actions.drafting import create_form
from forms_app.actions.publishing import publish_form
from forms_app.actions.sharing import NewShare, share_form
from forms_app.models import Access
from forms_app.schema.drafts import Definition
from identity.actions.people import save_people
from identity.actions.platform import add_school
from identity.actions.records import PersonRecord
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from web.demo import people
from web.demo.people import viewer_of
from web.demo.values import Values

CODE = "safety-check"
RETURNED_WITH = "请补上灭火器的整改期限。"


def _options(**labels: str) -> list[Values]:
    return [{"value": value, "label": label} for value, label in labels.items()]


FIELDS: list[Values] = [
    {
        "key": "pupils",
        "type": "number",
        "label": "在校学生数",
        "required": True,
        "searchable": True,
        "min": 0,
    },
    {
        "key": "drill",
        "type": "radio",
        "label": "本学期是否已开展疏散演练",
        "required": True,
        "searchable": True,
        "options": _options(done="已开展", planned="已安排，尚未开展"),
    },
    {
        "key": "hazards",
        "type": "table",
        "label": "排查出的隐患",
        "columns": [
            {"key": "place", "type": "text", "label": "地点", "required": True},
            {"key": "problem", "type": "text", "label": "问题", "required": True},
            {"key": "plan", "type": "text", "label": "整改措施和期限"},
        ],
    },
]
ANSWERS: dict[str, Values] = {
    "示例第一小学": {
        "pupils": 640,
        "drill": "planned",
        "hazards": [{"place": "食堂", "problem": "两个灭火器过期"}],
    },
    "示例第二中学": {
        "pupils": 1280,
        "drill": "done",
        "hazards": [
            {"place": "教学楼三层", "problem": "应急灯不亮", "plan": "本周内更换"},
            {"place": "操场", "problem": "篮球架松动", "plan": "已停用，月底前加固"},
        ],
    },
    "示例溪畔小学": {"pupils": 410, "drill": "done"},
}
"""The first is returned. The demo school has not answered, so its admin has something to try."""


def collect_from_schools(root: Viewer, demo_school_id: int, closes_at: datetime) -> None:
    leader = _founded(root, people.BUREAU, people.BUREAU_LEADER.record)
    admins = {name: _founded(root, name, people.admin_of(name)) for name in people.OTHER_SCHOOLS}
    schools = [demo_school_id, *(admin.school_id for admin in admins.values())]
    root = root.acting_in(PLATFORM)
    definition = Definition(
        code=CODE,
        name="开学安全自查表",
        description="请各校完成自查后填报，每校一份。",
        audience=["TEACHER"],
        groups=[{"key": "main", "title": "自查情况", "fields": FIELDS}],
        settings={"oncePer": "school", "schools": schools, "closesAt": closes_at.isoformat()},
    )
    form = publish_form(root, create_form(root, definition).uuid)
    share_form(root, form.uuid, [NewShare(leader.user_id, Access.HANDLE, tuple(schools))])
    sent = [
        store_answers(admins[name], form, [checked_answer(admins[name], form, values, admins[name].user_id)])[
            0
        ]
        for name, values in ANSWERS.items()
    ]
    set_status(leader, sent[0].uuid, Status.REJECTED, RETURNED_WITH)


def _founded(root: Viewer, name: str, person: PersonRecord) -> Viewer:
    """A new school's only member."""
    [saved] = save_people(root.acting_in(add_school(root, name).id), [person])
    return viewer_of(saved.user_id)
