import pytest
from django.db import connection

from forms_app.models import Form
from forms_app.schema.versions import fields_ever, schema_of
from forms_app.signals import form_published
from identity.models import AuditEntry
from tests.callers import faults, ok, refusal
from tests.factories import field, groups, options
from tests.forms_app.drafting import FIRST, draft, first_field


def publish(caller, form, **body):
    return caller.post(f"admin/forms/{form}/publish", **body)


def test_editing_the_draft_does_not_touch_what_is_being_filled(author, student):
    form = author.publish(field("old"), name="旧名")
    served = ok(student.get("resolve", formUuid=form))

    edited = ok(author.change(form, name="新名", audience=["PARENT"], groups=groups(field("new"))))

    assert edited["draftChanged"]
    assert ok(student.get("resolve", formUuid=form))["groups"] == served["groups"]
    assert ok(student.get("resolve", formUuid=form))["name"] == "旧名"


def test_a_version_never_changes(author):
    form = author.publish(field("old"))
    first = ok(author.get(f"admin/forms/{form}/versions/1"))

    author.republish(form, field("new"))

    assert ok(author.get(f"admin/forms/{form}/versions/1")) == first
    assert first_field(ok(author.get(f"admin/forms/{form}/versions/2")))["key"] == "new"
    history = ok(author.get(f"admin/forms/{form}/versions"))["items"]
    assert [(each["version"], each["publishedById"]) for each in history] == [(2, author.id), (1, author.id)]


@pytest.mark.parametrize("number", [0, 2, 10**30])
def test_a_version_that_was_never_made_is_not_found(author, number):
    reply = author.get(f"admin/forms/{author.publish()}/versions/{number}")

    assert refusal(reply) == (404, 2, "version_not_found")


def test_an_unchanged_draft_makes_no_version_nor_do_settings(author):
    form = author.publish(field("a"))
    reordered_keys = dict(reversed(field("a").items()))

    assert not ok(author.change(form, settings={"maxAnswers": 3}, groups=groups(reordered_keys)))[
        "draftChanged"
    ]
    assert ok(publish(author, form))["version"] == 1


@pytest.mark.parametrize("change", [{"name": "新名"}, {"description": "新"}, {"audience": ["PARENT"]}])
def test_the_heading_is_part_of_the_version(author, change):
    form = author.publish()
    ok(author.change(form, **change))

    assert ok(publish(author, form))["version"] == 2


def test_an_empty_draft_is_saved_but_not_published(author):
    assert list(faults(publish(author, draft(author, groups=[])))) == ["groups"]


def test_publishing_can_insist_on_the_revision_that_was_reviewed(author):
    form = draft(author)
    ok(author.change(form, name="同事改的"))

    assert refusal(publish(author, form, revision=1)) == (409, 5, "stale_revision")
    assert ok(publish(author, form, revision=2))["version"] == 1


def test_a_key_keeps_its_kind_even_after_it_was_removed(author):
    form = author.publish(field("age"), field("pick", "select", options=options("a")))
    author.republish(form, field("pick", "radio", options=options("a")))
    ok(author.change(form, groups=groups(field("age", "number"))))

    assert "新的标识" in faults(publish(author, form))[f"{FIRST}.type"]
    assert author.republish(form, field("age", "textarea"))["version"] == 3


def test_a_tables_column_keeps_its_kind_and_outlives_its_removal(author):
    form = author.publish(field("rows", "table", columns=[field("old"), field("kept")]))
    author.republish(form, field("rows", "table", columns=[field("kept")]))
    ok(author.change(form, groups=groups(field("rows", "table", columns=[field("old", "date")]))))

    assert list(faults(publish(author, form))) == [f"{FIRST}.columns[0].type"]
    assert list(fields_ever(Form.objects.get())["rows"].columns) == ["kept", "old"]


def test_fields_ever_has_the_current_fields_then_the_removed_but_no_notes(author):
    form = author.publish(field("first"), field("kept", label="旧"))
    author.republish(form, field("second"), field("kept", label="旧"))
    author.republish(form, field("read", "note"), field("third"), field("kept", label="新"))

    ever = fields_ever(Form.objects.get())

    assert [each.label for each in ever.values()] == ["third", "新", "second", "first"]


def test_a_schema_is_read_from_the_database_once(author, django_assert_num_queries):
    author.publish()
    form = Form.objects.get()
    first = schema_of(form)

    with django_assert_num_queries(0):
        assert schema_of(form, 1) is first


def test_disabling_stops_filling_until_it_is_enabled_or_published(author, student):
    form = author.publish()
    for reopening in ("enable", "publish"):
        assert ok(author.post(f"admin/forms/{form}/disable"))["status"] == "disabled"
        assert refusal(student.submit(form, {})) == (409, 5, "disabled")

        assert ok(author.post(f"admin/forms/{form}/{reopening}"))["version"] == 1
        student.answer(form, note="x")


@pytest.mark.parametrize("action", ["enable", "disable"])
def test_a_draft_cannot_be_enabled_or_disabled(author, action):
    assert refusal(author.post(f"admin/forms/{draft(author)}/{action}")) == (409, 5, "not_published")


def test_each_real_change_of_state_is_logged_in_the_forms_school(super_admin):
    form = super_admin.publish(school=0)
    for action in ("publish", "disable", "disable", "enable"):
        ok(super_admin.post(f"admin/forms/{form}/{action}"))
    ok(super_admin.call("DELETE", f"admin/forms/{form}"))
    ok(super_admin.post(f"admin/forms/{form}/restore"))

    entries = AuditEntry.objects.filter(school_id=0, operator=super_admin.id, target=form).order_by("time")

    assert [entry.action for entry in entries] == [
        f"form.{verb}" for verb in ("published", "disabled", "enabled", "deleted", "restored")
    ]


@pytest.mark.django_db(transaction=True)
def test_the_signal_follows_each_new_version_once_it_is_committed(author):
    heard = []

    def listen(form, **_others):
        heard.append((form.version, connection.in_atomic_block))

    form_published.connect(listen)  # weakly, so only for as long as this test
    form = author.publish()
    ok(publish(author, form))
    author.republish(form, field("new"))

    assert heard == [(1, False), (2, False)]
