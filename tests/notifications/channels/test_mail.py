from email import message_from_bytes, policy
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import pytest

from identity.models import Guardianship, Person
from tests.callers import ok
from tests.notifications.dispatching import deliveries, send_due, send_without_waiting
from tests.notifications.families import ask_pupils, from_now, remind


class Smtp(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.mails.append(b"".join(iter(self.rfile.readline, b".\r\n")))
            status = next((code for word, code in self.server.refusals.items() if word in line.decode()), 250)
            self.wfile.write(b"%d noted\r\n" % status)


@pytest.fixture
def smtp(settings):
    with TCPServer(("127.0.0.1", 0), Smtp) as server:
        server.mails, server.refusals = [], {}
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def names_by_address(mails):
    return sorted((*mail.to, *(name for name in ("大宝", "二宝") if name in mail.body)) for mail in mails)


def test_each_address_gets_one_mail_about_all_whom_it_concerns(settings, admin, family, mailoutbox):
    settings.BASE_URL = "https://forms.example"
    admin.client.cookies["django_language"] = "en"
    form = ask_pupils(admin, closesAt=from_now(days=1))

    ok(remind(admin, form))
    send_due()

    assert names_by_address(mailoutbox) == [
        ("elder@example.com", "大宝"),
        ("mother@example.com", "大宝", "二宝"),
    ]
    assert mailoutbox[0].subject == "填写提醒：春游同意书"
    assert "截止时间" in mailoutbox[0].body
    assert mailoutbox[0].body.endswith(f"https://forms.example/f/u/{form}")


def test_a_family_that_shares_an_address_gets_one_mail(admin, family, mailoutbox):
    Person.objects.filter(id=family.elder.id).update(email="Mother@example.com")

    ok(remind(admin, ask_pupils(admin)))
    send_due()

    assert names_by_address(mailoutbox) == [("mother@example.com", "大宝", "二宝")]


def test_no_mail_goes_about_someone_who_has_answered_meanwhile(admin, family, mailoutbox):
    form = ask_pupils(admin)
    ok(remind(admin, form))
    family.elder.answer(form, note="x")

    send_due()

    assert names_by_address(mailoutbox) == [("mother@example.com", "二宝")]
    assert sorted(deliveries("state")) == ["delivered", "withheld"]


def test_no_mail_goes_to_someone_who_is_no_longer_a_guardian(admin, family, mailoutbox):
    ok(remind(admin, ask_pupils(admin)))
    Guardianship.objects.all().delete()

    send_due()

    assert names_by_address(mailoutbox) == [("elder@example.com", "大宝")]


def test_of_rounds_that_piled_up_only_the_last_is_mailed(admin, family, later, mailoutbox):
    form = ask_pupils(admin)
    ok(remind(admin, form))
    later(days=1)
    ok(remind(admin, form))

    send_due()

    assert (len(deliveries("state")), len(mailoutbox)) == (4, 2)


def test_without_a_mail_server_no_mail_is_made(settings, admin, family):
    settings.EMAIL_URL = ""

    assert ok(remind(admin, ask_pupils(admin)))["emails"] == 0
    assert deliveries("state") == []


def test_a_form_name_cannot_add_a_header(admin, family, smtp):
    ok(remind(admin, ask_pupils(admin, name="春游\u2028Bcc: x@example.com")))

    send_due()

    mail = message_from_bytes(smtp.mails[0], policy=policy.default)
    assert (mail["Subject"], mail["Bcc"]) == ("填写提醒：春游 Bcc: x@example.com", None)


@pytest.mark.parametrize(("status", "state", "in_the_end"), [(450, "pending", 2), (550, "failed", 1)])
def test_a_refused_address_holds_up_no_other(admin, family, smtp, status, state, in_the_end):
    smtp.refusals = {"<mother@": status}
    ok(remind(admin, ask_pupils(admin)))

    send_due()
    assert sorted(deliveries("state", "last_reply")) == [("delivered", "SMTP 250"), (state, f"SMTP {status}")]
    smtp.refusals = {}
    send_without_waiting()

    assert len(smtp.mails) == in_the_end


def test_a_refused_sender_is_tried_again(admin, family, smtp):
    smtp.refusals = {"<form-center@": 553}
    ok(remind(admin, ask_pupils(admin)))

    send_due()

    assert deliveries("state", "last_reply") == [("pending", "SMTP 553")] * 2


def test_a_malformed_address_fails_alone(admin, family, smtp):
    Person.objects.filter(id=family.mother.id).update(email="a@b@example.com\nBcc: c@example.com")
    ok(remind(admin, ask_pupils(admin)))

    send_due()

    assert sorted(deliveries("state", "last_reply")) == [("delivered", "SMTP 250"), ("failed", "bad_address")]
