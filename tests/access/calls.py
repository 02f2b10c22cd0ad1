def bind(admin, form, app):
    return admin.call("PUT", f"admin/form-access/owner?formUuid={form}", {"ownerAppKey": app.key})


def reads(app, form, school):
    return app.get("answers", schId=school.id, form_uuid=form).status_code == 200
