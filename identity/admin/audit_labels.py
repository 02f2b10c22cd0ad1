"""The audit log's label for each action. An action that is not listed shows its code."""

from django.utils.translation import gettext_lazy as _

ACTION_LABELS = {
    "access.granted": _("Granted an app access"),
    "access.owner_removed": _("Removed a form's owner app"),
    "access.owner_set": _("Set a form's owner app"),
    "access.revoked": _("Revoked an app's access"),
    "anonymous.changed": _("Changed an anonymous answer"),
    "answers.expired": _("Erased answers past their retention period"),
    "answers.exported": _("Exported answers"),
    "answers.imported": _("Imported answers"),
    "app.registered": _("Registered an app"),
    "app.unregistered": _("Unregistered an app"),
    "class.saved": _("Saved a class"),
    "classes.rolled_over": _("Renamed or closed classes"),
    "deliveries.replayed": _("Sent deliveries again"),
    "endpoint.removed": _("Removed an endpoint"),
    "endpoint.set": _("Set an endpoint"),
    "form.deleted": _("Deleted a form"),
    "form.disabled": _("Disabled a form"),
    "form.enabled": _("Enabled a form"),
    "form.published": _("Published a form"),
    "form.restored": _("Restored a form"),
    "form.settings_changed": _("Changed a published form's settings"),
    "form.shared": _("Changed a form's shares"),
    "missing.exported": _("Exported who has not answered"),
    "people.erased": _("Erased people"),
    "people.passwords_reset": _("Handed out new passwords"),
    "people.passwords_shown": _("Viewed first passwords"),
    "people.removed": _("Removed people"),
    "people.saved": _("Added or changed people"),
    "pupils.moved": _("Moved pupils"),
    "reminders.sent": _("Sent reminders"),
    "report.exported": _("Exported statistics"),
    "robot.removed": _("Removed a group robot"),
    "robot.set": _("Set a group robot"),
    "school.added": _("Added a school"),
    "school.renamed": _("Renamed a school"),
    "sensitive.revealed": _("Viewed sensitive values"),
    "sensitive.searched": _("Searched by a sensitive field"),
    "super_admin.dismissed": _("Dismissed a super admin"),
}


def action_label(action: str) -> str:
    return str(ACTION_LABELS.get(action, action))
