from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest


class ChoiceFilter(admin.SimpleListFilter):
    column: str

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() is None:
            return queryset
        # Only the listed choices: filtering by another school's class would reveal who is in it.
        offered = self.value() in dict(self.lookup_choices)
        return queryset.filter(**{self.column: self.value()}) if offered else queryset.none()

    def has_output(self) -> bool:
        return bool(self.lookup_choices or self.value())
