"""Filters for the lists of forms and dictionaries. The query serializers have validated the values."""

from django.db.models import QuerySet
from django_filters import CharFilter, FilterSet

from forms_app.selectors.keywords import mentioning


class KeywordFilter(FilterSet):
    keyword = CharFilter(method="containing")

    def containing(self, rows: QuerySet, name: str, keyword: str) -> QuerySet:
        return rows.filter(mentioning(keyword))


class FormFilter(KeywordFilter):
    status = CharFilter()
    app_code = CharFilter(strip=False)
