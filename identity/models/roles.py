"""The platform's roles, modules and ids."""

import re

from django.db import models
from django.utils.translation import gettext_lazy as _

from formcenter.api.serializers import MAX_ID

PLATFORM = 0
"""The school id of the platform itself."""


class Role(models.IntegerChoices):
    TEACHER = 1, _("Teacher")
    LEADER = 2, _("School leader")
    STUDENT = 3, _("Student")
    PARENT = 4, _("Parent")
    BUREAU = 5, _("Bureau leader")
    WORK_ACCOUNT = 6, _("Work account")
    SCHOOL_ADMIN = 7, _("School admin")


TEACHING_ROLES = frozenset({Role.TEACHER, Role.LEADER, Role.SCHOOL_ADMIN})
STAFF_ROLES = TEACHING_ROLES | {Role.WORK_ACCOUNT}


class Module(models.TextChoices):
    FORMS = "/admin/forms", _("Forms")
    DICTS = "/admin/dicts", _("Dictionaries")
    DATA = "/admin/data", _("Answers")
    STATS = "/admin/stats", _("Statistics")
    CLASS_FORMS = "/admin/class-forms", _("Class forms")


def platform_id(text: str) -> int | None:
    """Parses a user or school id. `007` gives None: it may be another account than `7`."""
    return int(text) if re.fullmatch("0|[1-9][0-9]{0,18}", text) and int(text) <= MAX_ID else None
