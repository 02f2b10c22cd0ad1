from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class NotificationsConfig(AppConfig):
    name = "notifications"
    label = "events"  # its tables, migrations and console URLs use this label
    verbose_name = _("Notifications")

    def ready(self) -> None:
        from access.signals import grant_changed
        from answers.signals import answers_changed, answers_redacted
        from formcenter.monitoring.metrics import database_collectors
        from notifications.actions.erasure import redact_webhooks
        from notifications.outbox.metrics import delivery_metrics
        from notifications.outbox.webhooks import enqueue_webhooks, withhold_unsent

        answers_changed.connect(enqueue_webhooks)
        answers_redacted.connect(redact_webhooks)
        grant_changed.connect(withhold_unsent)
        database_collectors.append(delivery_metrics)
