import base64

from notifications.models import Delivery, Stream
from notifications.sending.drain import drain
from notifications.sending.lease import due_streams

SECRET = "whsec_" + base64.b64encode(b"a secret that nobody may be shown").decode()


def set_endpoint(super_admin, app, url, secret=SECRET):
    return super_admin.call(
        "PUT", "admin/form-access/endpoint", {"appKey": app.key, "url": url, "secret": secret}
    )


def send_due():
    """What a worker would do now, in this thread."""
    for pool in set(due_streams().values_list("pool", flat=True)):
        drain(pool)


def send_without_waiting():
    Stream.objects.update(resting_until=None)
    send_due()


def deliveries(*columns):
    return list(Delivery.objects.order_by("seq", "time").values_list(*columns, flat=len(columns) == 1))
