from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from forms_app.models import Form


def import_rows(staff, form, *rows):
    """Stores (subject, values) pairs as an import does, and gives their ids."""
    found = Form.objects.get(uuid=form)
    checked = [checked_answer(staff.viewer, found, values, subject.id) for subject, values in rows]
    return [answer.uuid.hex for answer in store_answers(staff.viewer, found, checked)]
