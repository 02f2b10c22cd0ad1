"""The fault script's verdict must be able to fail."""

from dataclasses import replace

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from answers.models import Answer, AnswerEvent, IndexEntry, Ledger, Upload
from benchmarks.faults.verdict import Receipt, verdict
from tests.callers import ok
from tests.factories import field

IN_ORDER = [1, 2, 3]


@pytest.fixture
def receipts(admin, student):
    form = admin.publish(field("note", searchable=True), field("scan", "upload"))

    def submit(file, **values):
        sent_at, reply = timezone.now(), ok(student.submit(form, values))
        return Receipt(reply["answerId"], reply["answerNo"], values, file, sent_at)

    scan = student.upload("scan.txt", b"scan")
    return [submit(b"scan", note="a", scan=[scan]), submit(None, note="b"), submit(None, note="c")]


def missed(receipts, heard=IN_ORDER):
    return {figure.what for figure in verdict(Ledger.objects.get(), receipts, heard) if not figure.met}


def test_sound_data_passes_even_with_a_repeated_webhook(receipts):
    assert missed(receipts, [1, 2, 2, 3]) == set()


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (lambda: IndexEntry.objects.filter(term="b").delete(), "index rows or counts wrong"),
        (lambda: Ledger.objects.update(active=2), "index rows or counts wrong"),
        (
            lambda: AnswerEvent.objects.filter(seq=2).delete(),
            "answers without exactly one event in their history",
        ),
        (lambda: AnswerEvent.objects.filter(seq=3).update(seq=4), "gaps in event numbers"),
        (lambda: Answer.objects.filter(position=3).update(position=4), "gaps in answer numbers"),
        (
            lambda: Answer.objects.filter(position=2).update(number="x"),
            "answers with other values or another number",
        ),
        (
            lambda: Answer.objects.filter(position=2).update(values={}),
            "answers with other values or another number",
        ),
        (lambda: default_storage.delete(Upload.objects.get().key), "files lost or changed"),
    ],
)
def test_damage_is_found(receipts, damage, finding):
    damage()

    assert finding in missed(receipts)


def test_a_lost_answer_and_a_second_copy_are_found(receipts):
    assert "answers lost" in missed([*receipts, replace(receipts[0], answer_id="0" * 32)])
    assert "answers stored twice, or never acknowledged" in missed(receipts[:2])
    assert "answers acknowledged" in missed([])


def test_a_missing_or_late_webhook_is_found(receipts):
    assert missed(receipts, [1, 3]) == {"webhooks missing"}
    assert missed(receipts, [1, 3, 2]) == {"webhooks out of order"}
