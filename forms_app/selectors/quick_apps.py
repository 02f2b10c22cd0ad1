"""Quick apps: names for the `app_code` of forms."""

from django.db.models import QuerySet

from forms_app.models import QuickApp, as_seen_from


def quick_apps_of(school_id: int) -> QuerySet[QuickApp]:
    return as_seen_from(school_id, QuickApp.objects.all(), "app_code").order_by("app_code")
