from django.db import transaction
from django.dispatch import Signal

from forms_app.models import Form

form_changing = Signal()
"""Sent before a published form gets other settings or a new version, inside the transaction: with the
`rights` of whoever changes it, and the `settings` and `schema` that it is to have. New settings also come
with `other_steps`: whether its steps change, or start or cease to have effect. A receiver may refuse."""

form_published = Signal()
"""Sent with `form` once a new version is committed."""

notice_wanted = Signal()
"""Sent with `form` inside the transaction that publishes it, if the publisher asks to notify its people."""

apps_reading = Signal()
"""Sent with `form` and `school_id`. Each receiver gives the names of apps that may read those answers."""

form_access_changed = Signal()
"""Sent with `form` after a commit that changed its shares, or deleted or restored it."""


def announce_access_changed(form: Form) -> None:
    transaction.on_commit(lambda: form_access_changed.send(Form, form=form), robust=True)
