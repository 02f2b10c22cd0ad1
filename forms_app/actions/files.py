"""Which pictures and files a form has for its texts. `answers` stores and serves their bytes."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict
from forms_app.fields.limits import MAX_UNPUBLISHED_FILES
from forms_app.markdown import files_in
from forms_app.models import Form, FormFile, FormFileUse
from forms_app.permissions import Ability
from forms_app.selectors.authoring import locked
from forms_app.selectors.files import uses_of
from identity.permissions import Viewer

UNUSED_LIFETIME = timedelta(days=30)


def require_room(form: Form) -> None:
    if form.file_uses.filter(published=False).count() >= MAX_UNPUBLISHED_FILES:
        message = _(
            "A form may have at most %(limit)d pictures and files that are not published. "
            "One that its texts do not use is removed after 30 days."
        )
        raise Conflict("too_many_files", message % {"limit": MAX_UNPUBLISHED_FILES})


@retried_on_deadlock
@writing()
def add_file(form: Form, file: FormFile) -> None:
    require_room(locked(form))
    FormFileUse.objects.create(form=form, file=file)


def take_over_files(viewer: Viewer, form: Form) -> None:
    """A copied, imported or pasted text brings its files from any form that the viewer may copy.

    Call it in the transaction that saves the draft.
    """
    if not (named := files_in(form.description, form.format, form.groups)):
        return
    lacking = named - set(form.file_uses.values_list("file__uuid", flat=True))
    # Locked, so that the sweep either sees the new use or has already taken the old one.
    for file in FormFile.objects.select_for_update().filter(uuid__in=lacking).order_by("id"):
        if any(Ability.VIEW in rights.abilities for _use, rights in uses_of(viewer, file.uuid)):
            FormFileUse.objects.create(form=form, file=file)


def publish_files(form: Form) -> None:
    """A version is kept for good, and so are its files."""
    if named := files_in(form.description, form.format, form.groups):
        form.file_uses.filter(file__in=FormFile.objects.filter(uuid__in=named)).update(published=True)


@retried_on_deadlock
@writing()
def drop_unused_files(form_id: int) -> None:
    """Run it daily. A file outlasts its place in the draft, because an author may undo."""
    form, now = Form.objects.select_for_update().get(id=form_id), timezone.now()
    named = FormFile.objects.filter(uuid__in=files_in(form.description, form.format, form.groups))
    unpublished = form.file_uses.filter(published=False)
    unpublished.filter(file__in=named).update(used_at=now)
    unpublished.filter(used_at__lt=now - UNUSED_LIFETIME).delete()
