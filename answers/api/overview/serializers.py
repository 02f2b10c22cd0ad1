from rest_framework import serializers

from answers.api.serializers import ScopesField, SettingsSerializer
from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text
from forms_app.api.serializers import AbilitiesField, FormQuerySerializer, FormSummarySerializer
from forms_app.models import FormStatus


class OverviewQuerySerializer(FormQuerySerializer):
    # The rosters of more forms could be too many parameters for one query on SQLite.
    page_size = Integer(min_value=1, max_value=20, default=20)
    mine = Boolean(default=False, help_text="Only those that I hold a share of, or that ask my classes.")


class CountsSerializer(Serializer):
    expected = Integer(allow_null=True, help_text="Null if the form does not ask everyone.")
    answered = Integer(help_text="Of those expected; else the answers that are neither deleted nor rejected.")


class OverviewSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    sch_id = Integer(source="form.school_id")
    code = Text(source="form.code")
    name = Text(help_text="The published one, if it has been published.")
    status = serializers.ChoiceField(FormStatus.values, source="form.status")
    version = Integer(source="form.version")
    state = Text(help_text="`open`, or the reason why it takes no answer.")
    settings = SettingsSerializer()
    abilities = AbilitiesField(source="rights.abilities")
    mine = serializers.BooleanField()
    period = Text(allow_null=True, help_text="The current one, which `counts` is about.")
    deadline = serializers.DateTimeField(allow_null=True, help_text="It closes, or the period ends.")
    counts = CountsSerializer(allow_null=True, help_text="Null unless I may count it.")
    scopes = ScopesField(source="collection.data_scope.scopes", allow_null=True)


class ListedOverviewSerializer(OverviewSerializer):
    definition = FormSummarySerializer(allow_null=True, help_text="Null unless I may view its draft.")


class OverviewListSerializer(Serializer):
    items = ListedOverviewSerializer(many=True)
    total = Integer()


class NamedFormSerializer(Serializer):
    form_uuid = HexId(source="uuid")
    name = Text()


class OwedFormSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    name = Text(source="schema.name")
    settings = SettingsSerializer()
    school_state = Text(source="school.state", allow_null=True, help_text="If I answer for my school.")


class OwedFormListSerializer(Serializer):
    items = OwedFormSerializer(many=True)
    total = Integer()


class OwnDraftListSerializer(Serializer):
    items = NamedFormSerializer(many=True)
    total = Integer()


class FollowedListSerializer(Serializer):
    items = OverviewSerializer(many=True)
    total = Integer()


class HomeSerializer(Serializer):
    to_fill = OwedFormListSerializer()
    drafts = OwnDraftListSerializer(help_text="Those that I manage, and that were never published.")
    running = FollowedListSerializer(help_text="The soonest deadline first.")
    ended = FollowedListSerializer(help_text="Closed or disabled within two weeks, the latest first.")
