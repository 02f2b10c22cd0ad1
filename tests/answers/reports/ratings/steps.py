from tests.callers import ok


def rate(pupil, form, teacher, stars=5, note="好", **more):
    return pupil.submit(form, {"stars": stars, "note": note}, targetId=teacher.id, **more)


def all_rate(pupils, form, teacher, stars=5, note="好"):
    for pupil in pupils:
        ok(rate(pupil, form, teacher, stars, note))


def targets(caller, form, **query):
    found = ok(caller.get("resolve", formUuid=form, **query))["filling"]["targets"]
    return [(each["name"], each["subject"], each["answered"]) for each in found]


def turnout(caller, form):
    progress = ok(caller.get("admin/data/progress", formUuid=form))
    return progress["answered"], progress["expected"]


def close(admin, form):
    ok(admin.post(f"admin/forms/{form}/disable"))


def reopen(admin, form):
    ok(admin.post(f"admin/forms/{form}/enable"))
