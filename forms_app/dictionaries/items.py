"""Validates a dictionary's items."""

from formcenter.api.serializers import Serializer, parse
from formcenter.errors import refuse_any
from forms_app.fields.base import Spec
from forms_app.fields.options import OptionList, duplicate_value_problems


class ItemsSpec(Serializer):
    items = OptionList()


def checked_items(items: object) -> list[Spec]:
    checked: list[Spec] = parse(ItemsSpec, {"items": items})["items"]
    refuse_any(duplicate_value_problems(checked, "items"))
    return checked
