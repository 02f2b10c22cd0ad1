"""A form that is already published gets the defaults that publishing it now would fix."""

from typing import Any

from django.db import migrations
from django.db.models import F


def fix_defaults(apps: Any, schema_editor: Any) -> None:
    forms = apps.get_model("forms_app", "Form").objects
    versions = apps.get_model("forms_app", "FormVersion").objects
    for version_id in list(versions.filter(number=F("form__version")).values_list("id", flat=True)):
        current = versions.values_list("form", "form__settings", "audience", "groups").get(id=version_id)
        form_id, settings, audience, groups = current
        is_signed = any(field["type"] == "signature" for group in groups for field in group["fields"])
        is_for_guardians = audience == ["PARENT"] and settings.get("guardiansFill", False)
        defaults = {"subjectSees": audience, "staffFill": not (is_signed or is_for_guardians)}
        forms.filter(id=form_id).update(defaults=defaults)


class Migration(migrations.Migration):
    dependencies = [("forms_app", "0002_shares")]
    operations = [migrations.RunPython(fix_defaults, migrations.RunPython.noop)]
