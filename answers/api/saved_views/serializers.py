from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from answers.api.serializers import FilterSerializer, FormRefSerializer
from answers.models import Status
from answers.models.saved_views import VIEW_NAME_LENGTH, ViewKind
from answers.search.filters import MAX_FILTERS
from formcenter.api.serializers import Boolean, HexId, Serializer, Text
from forms_app.fields.search_terms import Operator

MAX_COLUMNS = 500
KEY = r"\A\$?\w{1,99}\Z"


class ViewFilterSerializer(FilterSerializer):
    op = serializers.ChoiceField(
        [operator.value for operator in Operator],
        required=False,
        help_text="With nothing but `field`, the view asks for the value when it is opened.",
    )

    def validate(self, attrs: dict[str, Any]) -> Any:
        if attrs.keys() == {"field"}:
            return attrs["field"]
        if "op" not in attrs:
            raise serializers.ValidationError({"op": [self.fields["op"].error_messages["required"]]})
        return super().validate(attrs)


class Key(Text, serializers.RegexField):
    def __init__(self, regex: str = KEY, **options: Any) -> None:
        super().__init__(regex=regex, **options)


class LayoutSerializer(Serializer):
    status = serializers.ChoiceField([*Status.values, "any"], required=False)
    order = serializers.ChoiceField(["desc", "asc"], required=False)
    show = serializers.ListField(
        child=Key(), required=False, max_length=MAX_COLUMNS, help_text="A table's columns, as in an export."
    )
    rows = Key(required=False, help_text="With `columns`, `op` and `field`: as a pivot takes them.")
    columns = Key(required=False)
    op = serializers.ChoiceField(["count", "sum", "mean", "min", "max"], required=False)
    field = Key(required=False)
    sort = Key(
        r"\A-?(total|\d{1,6})\Z", required=False, help_text="`total` or a column's index; `-` for falling."
    )
    mark = Key(r"\A(off|[-+.\de]{1,24})\Z", required=False, help_text="The lowest number to mark, or `off`.")
    only = serializers.ChoiceField(["flagged"], required=False, help_text="Only rows with a gap or a mark.")


class ViewsQuerySerializer(FormRefSerializer):
    kind = serializers.ChoiceField(ViewKind.values)


class NewViewSerializer(ViewsQuerySerializer):
    name = Text(max_length=VIEW_NAME_LENGTH, trim_whitespace=True)
    shared = Boolean(default=False, help_text="Show it to colleagues too.")
    filters = ViewFilterSerializer(many=True, default=list, max_length=MAX_FILTERS)  # type: ignore[call-arg]
    layout = LayoutSerializer(default=dict)


class ViewChangeSerializer(Serializer):
    name = Text(max_length=VIEW_NAME_LENGTH, trim_whitespace=True, required=False)
    shared = Boolean(required=False)
    filters = ViewFilterSerializer(many=True, required=False, max_length=MAX_FILTERS)  # type: ignore[call-arg]
    layout = LayoutSerializer(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("filters" in attrs) != ("layout" in attrs):
            raise serializers.ValidationError(_("Give both filters and layout, or neither."))
        return attrs


class SavedViewSerializer(Serializer):
    view_id = HexId()
    name = Text()
    shared = serializers.BooleanField()
    mine = serializers.BooleanField()
    owner_name = Text(allow_blank=True)
    may_delete = serializers.BooleanField()
    filters = serializers.ListField(child=serializers.DictField())
    layout = LayoutSerializer()
    problem = Text(allow_null=True, help_text="Why it cannot be used as it is.")


class SavedViewsSerializer(Serializer):
    items = SavedViewSerializer(many=True)
    may_share = serializers.BooleanField()
