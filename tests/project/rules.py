"""Who may use each URL. Every call here is valid, so only who makes it decides whether it succeeds."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.project.world import ENDPOINT, STANDING, Call, Who

ANYONE = set(Who)
PEOPLE = set(STANDING)
APPS = {Who.APP, Who.OTHER_APP}
ROOT = {Who.SUPER_ADMIN}
ELSEWHERE = {Who.OUTSIDER}
"""Added where a call names nothing, and so acts in the caller's own school."""

ADMINS = ROOT | {Who.ADMIN}
FORMS = ROOT | {Who.DESIGNER}
DICTS = ROOT | {Who.DICT_KEEPER}
DATA = ROOT | {Who.READER, Who.NARROW_READER}
IN_SCOPE = DATA - {Who.NARROW_READER}
STATS = DATA | {Who.ANALYST}
CONSOLE = ADMINS | FORMS | DICTS | STATS | ELSEWHERE
FILLERS = {Who.AUTHOR, Who.STUDENT} | FORMS | DATA
MAY_SEE_THE_ANSWER = IN_SCOPE | {Who.AUTHOR, Who.APP}


def get(path, **query):
    return Call("GET", path, query)


def send(method, path, query=None, /, **body):
    return Call(method, path, query or {}, json.dumps(body).encode())


def post(path, query=None, /, **body):
    return send("POST", path, query, **body)


def post_fields(path, **fields):
    return Call("POST", path, {}, encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT)


def session_calls(our):
    return [
        (get("/health"), ANYONE),
        (get("/api/form/me"), PEOPLE),
        (post("/api/form/me/school", schId=our.school), PEOPLE - ELSEWHERE),
        (get("/api/form/people", keyword="示例"), PEOPLE),
        (get("/api/form/admin/classes"), FORMS | STATS | ELSEWHERE),
    ]


def filling_calls(our):
    at, form = "/api/form", {"formUuid": our.form}
    return [
        (get(f"{at}/todo"), PEOPLE),
        (get(f"{at}/reminders"), PEOPLE),
        (get(f"{at}/resolve", **form), FILLERS),
        (post(f"{at}/answer/submit", **form, values={"note": "new"}), FILLERS),
        (get(f"{at}/answer/mine"), PEOPLE),
        (get(f"{at}/answer/detail", answerId=our.answer), {Who.AUTHOR}),
        (post(f"{at}/answer/edit", answerId=our.answer, values={"note": "changed"}), {Who.AUTHOR}),
        (post(f"{at}/answer/withdraw", answerId=our.answer), {Who.AUTHOR}),
        (get(f"{at}/answer/draft", **form), PEOPLE - ELSEWHERE),
        (send("PUT", f"{at}/answer/draft", form, values={"note": "half"}, version=1), FILLERS),
        (send("DELETE", f"{at}/answer/draft", form), PEOPLE - ELSEWHERE),
        (post_fields(f"{at}/file/upload", file=SimpleUploadedFile("a.txt", b"a")), PEOPLE),
        (get(f"{at}/file/{our.file}"), IN_SCOPE | {Who.AUTHOR}),
    ]


def definition_calls(our):
    forms, dicts, apps = (f"/api/form/admin/{name}" for name in ("forms", "dicts", "apps"))
    form, new = f"{forms}/{our.form}", {"code": "new", "name": "新的"}
    items = [{"value": "a", "label": "甲"}]
    return [
        (get(forms), FORMS | ELSEWHERE),
        (post(forms, **new, audience=["STUDENT"], groups=our.groups), FORMS | ELSEWHERE),
        (post(f"{forms}/validate", groups=our.groups), FORMS | ELSEWHERE),
        (post(f"{forms}/import", new, **our.definition), FORMS | ELSEWHERE),
        (get(f"{forms}/from-sheet/template", kind="xlsform"), FORMS | ELSEWHERE),
        *(
            (post_fields(path, file=SimpleUploadedFile("a.csv", b"Name,Age\nA,7")), FORMS | ELSEWHERE)
            for path in (f"{forms}/from-sheet", f"{forms}/from-sheet/preview")
        ),
        (get(f"{forms}/choices"), FORMS | ELSEWHERE),
        (get(f"{forms}/templates"), FORMS | ELSEWHERE),
        (get(form), FORMS),
        (send("PATCH", form, revision=our.revision, name="改名"), FORMS),
        (send("DELETE", form), FORMS),
        (post(f"{form}/publish"), FORMS),
        (post(f"{form}/disable"), FORMS),
        (post(f"{forms}/{our.disabled}/enable"), FORMS),
        (post(f"{forms}/{our.deleted}/restore"), FORMS),
        (post(f"{form}/copy", **new), FORMS),
        (get(f"{form}/versions"), FORMS),
        (get(f"{form}/versions/1"), FORMS),
        (get(f"{form}/diff"), FORMS),
        (get(f"{form}/definition"), FORMS),
        (get("/api/form/admin/filterFields", formUuid=our.form), FORMS),
        (get(dicts), DICTS | ELSEWHERE),
        (post(dicts, **new, items=items), DICTS | ELSEWHERE),
        (get(f"{dicts}/colours"), DICTS),
        (send("PUT", f"{dicts}/colours", items=items), DICTS),
        (send("DELETE", f"{dicts}/colours"), DICTS),
        (get(f"{dicts}/colours/usage"), DICTS),
        (get(apps), ADMINS | ELSEWHERE),
        (post(apps, appCode="new", name="新的"), ADMINS | ELSEWHERE),
    ]


def answer_calls(our):
    at, form, answer = "/api/form/admin/data", {"formUuid": our.form}, {"answerId": our.answer}
    return [
        (post(f"{at}/list", **form), DATA),
        (get(f"{at}/filterFields", **form), STATS),
        (post(f"{at}/stats", **form, field="colour"), STATS),
        (post(f"{at}/report", **form), STATS),
        (get(f"{at}/forms"), STATS | ELSEWHERE),
        (get(f"{at}/schema", **form), STATS),
        (get(f"{at}/progress", **form), STATS),
        (get(f"{at}/missing", **form), DATA),
        (post(f"{at}/remind", **form), DATA),
        (get(f"{at}/detail", **answer), IN_SCOPE),
        (get(f"{at}/log", **answer), IN_SCOPE),
        (post(f"{at}/edit", **answer, values={"note": "changed"}), IN_SCOPE),
        (post(f"{at}/status", **answer, status="done"), IN_SCOPE),
        (post(f"{at}/delete", **answer), IN_SCOPE),
        (post(f"{at}/restore", answerId=our.binned), IN_SCOPE),
        (post(f"{at}/batch", answerIds=[our.answer], action="delete"), DATA | ELSEWHERE),
        (post(f"{at}/export", **form, format="csv"), DATA),
        (post(f"{at}/export/attachments", **form), DATA),
        (get(f"{at}/export/columns", **form), DATA),
        (post(f"{at}/export/stats", **form, format="csv"), STATS),
        (post(f"{at}/export/missing", **form, format="csv"), DATA),
    ]


def import_calls(our):
    """An import is for its uploader alone."""
    at = "/api/form/admin/imports"
    previewed, done = f"{at}/{our.previewed_import}", f"{at}/{our.done_import}"

    def upload(kind, target, text):
        return post_fields(at, kind=kind, target=target, file=SimpleUploadedFile("a.csv", text.encode()))

    return [
        (get(f"{at}/template", kind="people"), ADMINS | ELSEWHERE),
        (get(f"{at}/template", kind="answers", target=our.form), DATA),
        (get(f"{at}/template", kind="dictionary", target="colours"), DICTS | ELSEWHERE),
        (upload("people", "", "number\n1"), ADMINS | ELSEWHERE),
        (upload("answers", our.form, "note\na"), DATA),
        (upload("dictionary", "colours", "label\na"), DICTS | ELSEWHERE),
        (get(at), ADMINS | DATA | DICTS | ELSEWHERE),
        (get(previewed), ROOT),
        (post(f"{previewed}/match", headerRow=1, columns=["note"]), ROOT),
        (post(f"{previewed}/check"), ROOT),
        (post(f"{previewed}/start", skipBadRows=True), ROOT),
        (get(f"{done}/marked"), ROOT),
        (post(f"{done}/passwords"), ROOT),
        (send("DELETE", f"{at}/{our.discarded_import}"), ROOT),
    ]


def access_calls(our):
    at, form = "/api/form/admin/form-access", {"formUuid": our.form}
    grant = form | {"consumerSchoolId": our.school, "consumerAppKey": our.app}
    return [
        (get(f"{at}/owner", **form), ADMINS),
        (send("PUT", f"{at}/owner", form, ownerAppKey=our.app), ADMINS),
        (get(f"{at}/grants", **form), ADMINS),
        (post(f"{at}/grants", **grant, readAllowed=True), ADMINS),
        (post(f"{at}/grants/revoke", **grant), ADMINS),
        (send("PUT", f"{at}/endpoint", appKey=our.app, **ENDPOINT), ROOT),
        (get(f"{at}/deliveries"), ADMINS | ELSEWHERE),
        (post(f"{at}/deliveries/replay", deliveryIds=[our.delivery]), ADMINS),
    ]


def signed_calls(our):
    at, school, granted = "/oapi/form", {"schId": our.school}, {Who.APP}
    return [
        (get(f"{at}/forms", **school), APPS),
        (get(f"{at}/schema", **school, uuid=our.form), granted),
        (get(f"{at}/answer", **school, answerId=our.answer), granted),
        (get(f"{at}/answers", **school, form_uuid=our.form), granted),
        (get(f"{at}/changes", **school, form_uuid=our.form), granted),
        (get(f"{at}/file", **school, answerId=our.answer, fileId=our.file), granted),
    ]


def api_rules(our):
    topics = (
        session_calls,
        filling_calls,
        definition_calls,
        answer_calls,
        import_calls,
        access_calls,
        signed_calls,
    )
    return [rule for topic in topics for rule in topic(our)]


def page_rules(our):
    """A page that is only a frame is for everyone: what it shows comes through the calls above."""
    return [
        (get("/login"), ANYONE),
        (get("/admin/login/"), ANYONE),
        (get("/logout"), ANYONE),
        (get("/admin/logout/"), ANYONE),
        (get("/admin/password_change/"), ANYONE),
        (get("/language"), ANYONE),
        (get("/messages.js"), ANYONE),
        (get("/docs"), ANYONE),
        (get("/metrics"), set()),
        (get("/docs/openapi.json"), ANYONE),
        (get("/password"), PEOPLE),
        (get("/"), PEOPLE),
        (get("/f/survey"), PEOPLE),
        (get(f"/f/u/{our.form}"), PEOPLE),
        (get(f"/a/{our.answer}"), PEOPLE),
        (get("/admin/school"), PEOPLE),
        (get("/admin/forms"), FORMS | ELSEWHERE),
        (get("/admin/forms/preview"), FORMS | ELSEWHERE),
        (get(f"/admin/forms/{our.form}"), FORMS),
        (get(f"/admin/forms/{our.form}/qr.png"), FORMS),
        (get("/admin/dicts"), DICTS | ELSEWHERE),
        (get("/admin/apps"), ADMINS | ELSEWHERE),
        (get("/admin/import"), CONSOLE - {Who.ANALYST}),
        (get("/admin/data"), DATA | ELSEWHERE),
        (get("/admin/data/progress"), DATA | ELSEWHERE),
        (get("/admin/stats"), STATS | ELSEWHERE),
        (get("/admin/"), CONSOLE),
        (get("/admin/jsi18n/"), CONSOLE),
        (get("/admin/password_change/done/"), CONSOLE),
        (get("/admin/search/", s="示例"), CONSOLE),
        (get("/admin/identity/"), ADMINS | ELSEWHERE),
        (
            get("/admin/autocomplete/", app_label="identity", model_name="membership", field_name="person"),
            set(),
        ),
        (get("/admin/r/1/1/"), set()),
        (get("/admin/nothing"), set()),
    ]


CONSOLE_LISTS = {
    "access/grant": ADMINS | ELSEWHERE,
    "access/ownership": ADMINS | ELSEWHERE,
    "access/publishedform": ADMINS | ELSEWHERE,
    "events/delivery": ADMINS | ELSEWHERE,
    "events/endpoint": ROOT,
    "events/robot": ADMINS | ELSEWHERE,
    "identity/auditentry": ADMINS | ELSEWHERE,
    "identity/schoolclass": ADMINS | ELSEWHERE,
    "identity/membership": ADMINS | ELSEWHERE,
    "identity/school": ROOT,
    "identity/registeredapp": ROOT,
    "identity/person": ROOT,
    "keeping/leaver": ROOT | ELSEWHERE,
}
"""Who may open each list of the Django admin. Nobody else may use any URL below it."""
