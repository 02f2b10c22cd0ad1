from typing import Any
from uuid import uuid4

from django.db import models

from formcenter.columns import DocumentField, ExactCharField
from forms_app.models import Form
from identity.models import Membership, Person

VIEW_NAME_LENGTH = 40


class ViewKind(models.TextChoices):
    TABLE = "table"
    PIVOT = "pivot"


class SavedView(models.Model):
    """What the table or the pivot of a form shows, under a name. It holds no answer and gives no access."""

    uuid = models.UUIDField(unique=True, default=uuid4, editable=False)
    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    school_id = models.BigIntegerField()
    across_schools = models.BooleanField(default=False)
    """It was saved over several schools together, so it may name a person of any of them."""
    owner = models.ForeignKey(Person, models.PROTECT, related_name="+")
    member = models.ForeignKey(Membership, models.CASCADE, null=True, related_name="+")
    """So that it is deleted when its owner leaves. The super admin needs no membership."""
    kind = models.CharField(max_length=16, choices=ViewKind)
    name = ExactCharField(max_length=VIEW_NAME_LENGTH)
    shared = models.BooleanField(default=False)
    filters = DocumentField(default=list)
    """As the API takes them. One whose value is not kept has only its `field`."""
    layout = DocumentField(default=dict)
    """The status, order and columns of a table, or the dimensions and measure of a pivot."""
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["form", "school_id", "owner", "kind", "name"], name="each_view_name_once"
            )
        ]

    def __str__(self) -> str:
        return self.uuid.hex

    @property
    def searched_keys(self) -> list[str]:
        """What it filters, groups or measures by."""
        pivoted = (self.layout[part] for part in ("rows", "columns", "field") if part in self.layout)
        return [*(each["field"] for each in self.filters), *pivoted]


def without_values(filters: list[dict[str, Any]], keys: frozenset[str]) -> list[dict[str, Any]]:
    """The filters on these fields stay, since dropping one would widen the view."""
    return [
        {"field": each["field"]} if each["field"] in keys and has_value(each) else each for each in filters
    ]


def has_value(stored: dict[str, Any]) -> bool:
    return bool(stored.keys() - {"field", "op"})
