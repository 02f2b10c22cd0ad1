"""Using the console's lists as a browser does."""

from tests.identity.browsing import carried_by


def page(caller, path, **query):
    reply = caller.client.get(f"/admin/{path}", query, headers={"X-Requested-With": ""})
    assert reply.status_code == 200, reply.content.decode()
    return reply.content.decode()


def rows(caller, path, **query):
    return list(caller.client.get(f"/admin/{path}", query).context["cl"].result_list)


def save(caller, path, **fields):
    """What the page that follows says: its errors, or the list with its messages."""
    url, asks = f"/admin/{path}", fields.get("action") not in (None, "test")
    opened = caller.client.post(url, fields) if asks else caller.client.get(url)
    data = carried_by(opened) | {"in_school": caller.school_id} | fields
    return caller.client.post(url, data, follow=True).content.decode()


def act(caller, path, action, *chosen):
    return save(caller, path, action=action, index=0, _selected_action=[row.pk for row in chosen])
