"""The published forms that an app may read, described as they were published rather than as their drafts."""

from collections.abc import Mapping

from django.db.models import F, QuerySet
from django_filters import CharFilter, FilterSet

from access.decisions import readable_forms
from formcenter.api.paging import NumberedPage
from formcenter.db.hints import by_index
from forms_app.models import Form, FormStatus, FormVersion
from forms_app.selectors.forms import current_versions
from forms_app.selectors.keywords import mentioning
from identity.selectors.registered_apps import SignedCaller


class CatalogueFilter(FilterSet):
    app_code = CharFilter(strip=False)
    keyword = CharFilter(method="published_with")

    def published_with(self, forms: QuerySet[Form], name: str, keyword: str) -> QuerySet[Form]:
        return forms.filter(mentioning(keyword, through="versions__"), versions__number=F("version"))


def catalogue(
    caller: SignedCaller, school_id: int, page: int, page_size: int, filters: Mapping[str, str]
) -> NumberedPage[FormVersion]:
    """Oldest form first, so that one made meanwhile shifts no page."""
    published = readable_forms(caller, school_id).filter(status=FormStatus.PUBLISHED)
    matching = CatalogueFilter(filters, published).qs  # type: ignore[no-untyped-call]
    if not (filters.get("app_code") or filters.get("keyword")):
        # Then indexes hold all that is asked, but MySQL would still look up each form's row.
        matching = by_index(matching, "forms_by_status")
    # One pass over ids gives both the total and the page; a count beside a sorted query doubles the work.
    ids = sorted(matching.values_list("id", flat=True))
    shown = Form.objects.filter(id__in=ids[(page - 1) * page_size : page * page_size])
    return NumberedPage(list(current_versions(shown).order_by("form")), total=len(ids))
