from answers.models import Answer
from tests.callers import ok
from tests.notifications.dispatching import send_due


def decide(caller, answer, decision, **more):
    revision = Answer.objects.get(uuid=answer).revision
    return ok(caller.post("answer/decide", answerId=answer, revision=revision, decision=decision, **more))


def mailed(outbox):
    """Sends what is due, and takes each mail's name and title out of the outbox."""
    send_due()
    sent = sorted((mail.to[0].partition("@")[0], mail.subject) for mail in outbox)
    outbox.clear()
    return sent
