import pytest

from tests.callers import faults, ok, refusal
from tests.factories import field, groups

MISSING = "0123456789abcdef" * 2


def without(name, reply):
    reply["X-Request-ID"] = len(reply["X-Request-ID"])  # random for every call
    return reply.status_code, tuple(sorted(reply.headers.items())), reply.content.replace(name.encode(), b"?")


@pytest.fixture
def closed_forms(admin, other_admin, super_admin, app, other_app):
    """Forms that `app` may not read in the admin's school, each with an answer, by the reason in the log."""
    names = ["ungranted", "disabled", "revoked", "subscribed", "deleted"]
    forms = {name: admin.publish() for name in names}
    forms |= {"foreign": other_admin.publish(), "shared": super_admin.publish(school=0)}
    answers = [(other_admin if name == "foreign" else admin).answer(forms[name], note="x") for name in forms]
    ok(admin.grant(forms["ungranted"], other_app))
    ok(admin.post(f"admin/forms/{forms['disabled']}/disable"))
    ok(admin.grant(forms["revoked"], app))
    ok(admin.revoke(forms["revoked"], app))
    ok(admin.grant(forms["subscribed"], app, read=False, subscribe=True))
    ok(admin.grant(forms["deleted"], app))
    ok(admin.call("DELETE", f"admin/forms/{forms['deleted']}"))
    ok(other_admin.grant(forms["foreign"], app))
    ok(other_admin.grant(forms["shared"], app))
    return forms, answers


def test_every_form_refusal_is_the_same_bytes_but_for_the_id(closed_forms, school, app):
    calls = [
        ("schema", "uuid", {}),
        ("schema", "uuid", {"version": 99}),
        ("answers", "form_uuid", {"cursor": "nonsense", "size": "-1"}),
        ("changes", "form_uuid", {"after": "nonsense"}),
    ]
    seen = {
        without(form, app.get(path, schId=school.id, **{name: form}, **more))
        for form in (MISSING, *closed_forms[0].values())
        for path, name, more in calls
    }

    [(status, _headers, body)] = seen
    assert status == 404
    assert '"msg":"表单不存在：?"' in body.decode()


def test_every_answer_refusal_is_the_same_bytes_but_for_the_id(
    closed_forms, admin, other_admin, super_admin, school, app
):
    shared = super_admin.publish(school=0)
    ok(admin.grant(shared, app))
    ok(other_admin.grant(shared, app))
    deleted, other_schools = admin.answer(shared, note="x"), other_admin.answer(shared, note="y")
    ok(admin.post("admin/data/delete", answerId=deleted))

    seen = {
        without(answer, app.get(path, schId=school.id, answerId=answer, fileId="f" * 32))
        for answer in (MISSING, deleted, other_schools, *closed_forms[1])
        for path in ("answer", "file")
    }

    [(status, _headers, body)] = seen
    assert status == 404
    assert '"msg":"答卷不存在：?"' in body.decode()


def test_the_true_reason_is_in_the_warning_log(closed_forms, school, app, caplog):
    def logged(form):
        app.get("schema", schId=school.id, uuid=form)
        record = [each for each in caplog.records if each.name == "access.decisions"][-1]
        assert (record.levelname, form in record.message, app.key in record.message) == (
            "WARNING",
            True,
            True,
        )
        return record.message.rpartition(" ")[2]

    assert {name: logged(form) for name, form in (closed_forms[0] | {"missing": MISSING}).items()} == {
        "missing": "form_missing",
        "ungranted": "no_grant",
        "disabled": "no_grant",
        "revoked": "grant_revoked",
        "subscribed": "not_in_grant",
        "deleted": "form_deleted",
        "foreign": "other_school",
        "shared": "no_grant",
    }


def test_a_refusal_by_code_names_the_code_and_never_the_uuid(admin, school, app):
    admin.publish(code="open")
    ok(admin.post("admin/forms", code="plan", name="草稿", audience=["STUDENT"], groups=groups(field("a"))))
    ok(admin.post(f"admin/forms/{admin.publish(code='shut')}/disable"))

    seen = {
        without(code, app.get("schema", schId=school.id, code=code))
        for code in ("open", "plan", "shut", "none")
    }

    [(status, _headers, body)] = seen
    assert status == 404
    assert '"msg":"表单不存在：?"' in body.decode()


def test_a_reader_is_told_what_is_wrong(admin, school, app):
    draft = ok(
        admin.post("admin/forms", code="a", name="草稿", audience=["STUDENT"], groups=groups(field("a")))
    )
    draft, disabled, published = draft["formUuid"], admin.publish(), admin.publish()
    ok(admin.post(f"admin/forms/{disabled}/disable"))
    for form in (draft, disabled, published):
        ok(admin.grant(form, app))

    assert refusal(app.get("schema", schId=school.id, uuid=draft))[:2] == (409, 5)
    assert refusal(app.get("schema", schId=school.id, uuid=disabled))[:2] == (409, 5)
    assert refusal(app.get("schema", schId=school.id, uuid=published, version=2)) == (
        404,
        2,
        "version_not_found",
    )
    assert refusal(app.get("answers", schId=school.id, form_uuid=published, cursor="x"))[2] == "bad_cursor"
    assert faults(app.get("changes", schId=school.id, form_uuid=published, after=-1)).keys() == {"after"}
    assert ok(app.get("answers", schId=school.id, form_uuid=draft))["items"] == []


def test_a_malformed_id_is_refused_for_its_format_alone(admin, school, app):
    granted, ungranted = admin.publish(), admin.publish()
    ok(admin.grant(granted, app))

    replies = [app.get("schema", schId=school.id, uuid=f"{form}\n") for form in (granted, ungranted, MISSING)]

    assert len({reply.content for reply in replies}) == 1
    assert faults(replies[0]).keys() == {"uuid"}


@pytest.mark.parametrize("path", ["forms", "schema", "answer", "answers", "file", "changes"])
def test_a_call_needs_a_signature_and_then_a_school(admin, app, path):
    assert refusal(admin.client.get(f"/oapi/form/{path}"))[:2] == (401, 4)
    assert "schId" in faults(app.get(path, other=1))
    assert "schId" in faults(app.get(path, schId=0))
