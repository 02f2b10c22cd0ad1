from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class NotificationsConfig(AppConfig):
    name = "notifications"
    label = "events"  # its tables, migrations and console URLs use this label
    verbose_name = _("Notifications")

    def ready(self) -> None:
        from access.signals import grant_changed
        from answers.signals import answers_changed, answers_redacted, approvers_changed
        from formcenter.monitoring.metrics import database_collectors
        from forms_app.signals import notice_wanted
        from notifications.actions.announcements import announce
        from notifications.actions.erasure import erase_notices_about, redact_webhooks
        from notifications.actions.requests import follow_reassignments, notify_approvers, notify_submitters
        from notifications.outbox.metrics import delivery_metrics
        from notifications.outbox.webhooks import enqueue_webhooks, withhold_unsent

        answers_changed.connect(enqueue_webhooks)
        answers_redacted.connect(redact_webhooks)
        answers_changed.connect(notify_submitters)
        answers_changed.connect(follow_reassignments)
        approvers_changed.connect(notify_approvers)
        answers_redacted.connect(erase_notices_about)
        notice_wanted.connect(announce)
        grant_changed.connect(withhold_unsent)
        database_collectors.append(delivery_metrics)
