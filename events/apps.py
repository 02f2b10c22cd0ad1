from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class EventsConfig(AppConfig):
    name = "events"
    verbose_name = _("Notifications")

    def ready(self) -> None:
        from access.signals import grant_changed
        from answers.signals import answers_changed, answers_redacted
        from events.erasing import redact_webhooks
        from events.metrics import delivery_metrics
        from events.webhooks import deliver_changes, withhold_unsent
        from formcenter.monitoring.metrics import read_from_database

        answers_changed.connect(deliver_changes)
        answers_redacted.connect(redact_webhooks)
        grant_changed.connect(withhold_unsent)
        read_from_database.append(delivery_metrics)
