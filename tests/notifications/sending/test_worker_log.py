import pytest

from tests.access.console import save
from tests.callers import ok
from tests.formcenter.monitoring.test_logs import MARKER, lines_of
from tests.notifications.dispatching import SECRET, set_endpoint
from tests.notifications.families import ask_pupils, remind
from tests.notifications.receiver import answers
from tests.servers import Server, eventually


@pytest.mark.django_db(transaction=True)
def test_a_worker_logs_no_address_secret_body_or_reply(admin, super_admin, student, app, form, receiver):
    receiver.usually = answers(500, MARKER.encode())
    ok(set_endpoint(super_admin, app, f"{receiver.url}/hook?token={MARKER}"))
    save(admin, "events/robot/add/", url=f"{receiver.url}/robot/send?access_token={MARKER}", secret=MARKER)
    student.answer(form, note=MARKER)
    ok(remind(admin, ask_pupils(admin)))

    with Server(FORMCENTER_WEBHOOK_HOSTS="127.0.0.1", FORMCENTER_LOG_LEVEL="DEBUG") as server:

        def both_have_failed():
            told = " ".join(
                line["message"] for line in lines_of(server, logger="notifications.sending.retries")
            )
            return "to robot" in told and "to webhook" in told

        eventually(both_have_failed)

    assert [text for text in (MARKER, SECRET) if text in server.log.read_text()] == []
