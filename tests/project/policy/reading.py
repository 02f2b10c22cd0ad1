"""Every way to read an answer, each compared with what the model allows."""

import io
import re
from zipfile import ZipFile

from tests.callers import ok
from tests.project.policy import model

VALUE = re.compile(r"\b(note|secret|scan)-(\d+)")
TEXTS = ("note", "secret")
REFUSED = "refused"


def values_in(reply):
    """As (key, the answer's number)."""
    content = reply.getvalue()
    if content.startswith(b"PK"):
        archive = ZipFile(io.BytesIO(content))
        content = b" ".join(archive.read(name) for name in archive.namelist() if name.endswith(".txt"))
    return {(key, int(number)) for key, number in VALUE.findall(content.decode())}


def shown_by(reply):
    if reply.status_code in (403, 404) and not values_in(reply):
        return REFUSED
    assert reply.status_code == 200 or reply.json()["reason"] == "no_files", reply.content.decode()
    return values_in(reply)


def values_of(answers, reveal, keys=TEXTS):
    return {
        (key, answer.number)
        for answer in answers
        for key in keys
        if key in answer.values and (reveal or not answer.form.sensitive[key])
    }


def rows_for(person, ability, form, deleted=False):
    released = (each for each in form.answers if each.uuid and each.deleted == deleted)
    return [each for each in released if model.reaches(person, ability, each)]


def form_routes(caller, person, form, reveal):
    """Yields a route's name, its reply, and the values that it should show."""

    def route(path, ability="reveal" if reveal else "read", keys=TEXTS, having="note", **query):
        rows = [each for each in rows_for(person, ability, form, "deleted" in query) if having in each.values]
        expected = values_of(rows, reveal and path != "stats", keys)
        reply = caller.post(f"admin/data/{path}", formUuid=form.uuid, **query)
        return f"{path} {query}", reply, expected if model.has(person, ability, form) else REFUSED

    yield route("list", size=100, reveal=reveal)
    yield route("list", size=100, reveal=reveal, deleted=True)
    yield route("export", format="csv", reveal=reveal)
    if "scan" in form.published.fields:
        yield route("export/attachments", keys=["scan"], reveal=reveal)
    if "secret" in form.published.fields:
        ability = "reveal" if form.sensitive["secret"] else "read"
        filters = [{"field": "secret", "op": "prefix", "value": "secret"}]
        yield route("stats", ability, keys=["secret"], field="secret", fresh=True)
        yield route(
            "list", "reveal" if reveal else ability, having="secret", size=100, reveal=reveal, filters=filters
        )
    own = [each for each in form.answers if model.is_own(person, each) and not each.deleted]
    yield "mine", caller.get("answer/mine", formUuid=form.uuid, size=100), values_of(own, reveal=True)


def answer_routes(caller, person, answer, reveal):
    def route(path, allowed, unmasked, **query):
        reply = caller.get(path, answerId=answer.uuid, **query)
        return f"{path} {query}", reply, values_of([answer], unmasked) if allowed else REFUSED

    reaches, is_live = model.reaches(person, "reveal" if reveal else "read", answer), not answer.deleted
    yield route("admin/data/detail", reaches and is_live, reveal, reveal=str(reveal).lower())
    yield route("admin/data/log", reaches, reveal, reveal=str(reveal).lower())
    sight = "unmasked" if model.is_own(person, answer) else model.sight_by_step(person, answer)
    yield route("answer/detail", sight and is_live, sight == "unmasked")
    for file in answer.values.get("scan", []):
        opens = answer.submitter is person or (is_live and "scan" in model.readable(person, answer))
        yield "file", caller.get(f"file/{file['id']}"), {("scan", answer.number)} if opens else REFUSED


def check_routes(caller, person, answer, reveal):
    routes = [*form_routes(caller, person, answer.form, reveal)]
    if answer.uuid:
        routes += answer_routes(caller, person, answer, reveal)
    for name, reply, expected in routes:
        assert shown_by(reply) == expected, name


def check_counts(school, person, form):
    """The list, the statistics and the export agree, and each answer is under the class it was sent from."""
    caller = school.callers[person]

    def total(**query):
        reply = caller.post("admin/data/stats", formUuid=form.uuid, fresh=True, **query)
        if reply.status_code == 403:
            return REFUSED
        assert sum(bucket["count"] for bucket in ok(reply)["byStatus"]) == ok(reply)["total"]
        return ok(reply)["total"]

    assert total() == (len(rows_for(person, "count", form)) if model.has(person, "count", form) else REFUSED)
    if not model.has(person, "read", form):
        assert total(listed=True) == REFUSED
        return
    rows = {row["answerId"]: (row["status"], row["subjectClass"]) for row in caller.rows(form.uuid)}
    export = caller.post("admin/data/export", formUuid=form.uuid, format="csv").getvalue().decode()
    exported = [line.partition(",")[0] for line in export.splitlines()[1:]]
    assert (list(rows), len(rows)) == (exported, total(listed=True))
    names = {class_id: row.name for class_id, row in school.classes.items()}
    assert rows == {
        each.uuid: (each.status, names.get(each.subject_class)) for each in rows_for(person, "read", form)
    }
