from django.utils.translation import gettext as _

from formcenter.errors import BadRequest, Forbidden, NotFound


class AnswerNotFound(NotFound):
    def __init__(self) -> None:
        super().__init__("answer_not_found", _("The answer does not exist or was deleted"))


class OutsideScope(Forbidden):
    def __init__(self) -> None:
        super().__init__("outside_scope", _("This answer is outside your data scope"))


class SubjectForbidden(Forbidden):
    def __init__(self) -> None:
        super().__init__("subject_forbidden", _("You may not fill this form for that person."))


class BadCursor(BadRequest):
    def __init__(self) -> None:
        super().__init__("bad_cursor", _("The cursor cannot be used"))


class FileNotFound(NotFound):
    def __init__(self) -> None:
        super().__init__("file_not_found", _("The file does not exist, or you may not see it."))
