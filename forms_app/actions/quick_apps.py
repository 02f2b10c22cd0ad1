from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from forms_app.models import QuickApp
from forms_app.permissions import Ability, require, require_may_change
from identity.permissions import Viewer


@retried_on_deadlock
def save_quick_app(viewer: Viewer, app_code: str, **details: object) -> QuickApp:
    """Adds the school's entry for the code, or changes the details that are given."""
    require(viewer, Ability.ADMINISTER)
    require_may_change(viewer, viewer.school_id)
    key = {"school_id": viewer.school_id, "app_code": app_code}
    with writing():
        upsert(QuickApp, [QuickApp(**key, **details)], *details, key=list(key))
        return QuickApp.objects.get(**key)
