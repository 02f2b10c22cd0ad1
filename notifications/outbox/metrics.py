"""How far deliveries are behind, read at each scrape."""

from collections.abc import Iterator

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily

from forms_app.selectors.forms import anonymous_forms
from notifications.models import Delivery, Medium, State


def delivery_metrics() -> Iterator[Metric]:
    for state in (State.PENDING, State.FAILED):
        counts = Delivery.objects.filter(state=state).values_list("stream__medium").annotate(Count("id"))
        yield _by_medium(f"formcenter_deliveries_{state}", f"Deliveries that are {state}.", dict(counts))
    yield _by_medium("formcenter_delivery_lag_seconds", "Age of the oldest pending delivery.", _lags())


def _lags() -> dict[str, float]:
    pending = Delivery.objects.filter(state=State.PENDING)
    # Anonymous events are dated midnight, which would read as hours of lag.
    timed = pending.exclude(stream__medium=Medium.WEBHOOK, form__in=anonymous_forms().values("uuid"))
    oldest = timed.values_list("stream__medium").annotate(Min("time"))
    return {medium: (timezone.now() - time).total_seconds() for medium, time in oldest}


def _by_medium(name: str, meaning: str, found: dict[str, float]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=["medium"])
    for medium in Medium.values:
        gauge.add_metric([medium], found.get(medium, 0))
    return gauge
