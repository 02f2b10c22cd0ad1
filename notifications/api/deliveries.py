from django_filters import CharFilter, FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.paging import PageQuerySerializer, numbered_page
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from identity.api.base import AdminView, IsSchoolAdmin, IsSuperAdmin
from identity.selectors.registered_apps import APP_KEY_LENGTH
from notifications.actions.deliveries import MAX_REPLAY, replay
from notifications.actions.endpoints import set_endpoint
from notifications.models import Medium, State
from notifications.models.receivers import SECRET_LENGTH, URL_LENGTH
from notifications.selectors.deliveries import visible_deliveries


class EndpointSerializer(Serializer):
    app_key = Text(max_length=APP_KEY_LENGTH)
    url = Text(max_length=URL_LENGTH)
    secret = Text(
        max_length=SECRET_LENGTH, write_only=True, help_text="`whsec_`, then 24 or more bytes in base64."
    )


class DeliveryQuerySerializer(PageQuerySerializer):
    form_uuid = HexId(required=False)
    app_key = Text(required=False, max_length=APP_KEY_LENGTH)
    state = serializers.ChoiceField(State.values, required=False)


class DeliveryFilter(FilterSet):
    form_uuid = UUIDFilter("form")
    app_key = CharFilter("stream__receiver", strip=False)
    state = CharFilter()


class DeliverySerializer(Serializer):
    delivery_id = HexId(source="id")
    app_key = Text(source="stream.receiver")
    form_uuid = HexId(source="form_id")
    sch_id = Integer(source="school_id")
    event_id = HexId()
    seq = Integer()
    type = Text()
    time = serializers.DateTimeField()
    grant_version = Integer()
    state = serializers.ChoiceField(State.values)
    tries = Integer()
    last_reply = Text(allow_blank=True)


class DeliveryPageSerializer(Serializer):
    items = DeliverySerializer(many=True)
    total = Integer()


class ReplaySerializer(Serializer):
    delivery_ids = serializers.ListField(child=HexId(), allow_empty=False, max_length=MAX_REPLAY)


class ReplayedSerializer(Serializer):
    replayed = Integer()


class EndpointView(AdminView):
    permission_classes = [IsSuperAdmin]

    @extend_schema(request=EndpointSerializer, responses=EndpointSerializer)
    def put(self, request: Request) -> Response:
        """Set where an app gets its webhooks. For the super admin."""
        endpoint = set_endpoint(self.viewer, **parse(EndpointSerializer, request.data))
        return Response(EndpointSerializer(endpoint).data)


class DeliveriesView(AdminView):
    permission_classes = [IsSchoolAdmin]

    @extend_schema(parameters=[DeliveryQuerySerializer], responses=DeliveryPageSerializer)
    def get(self, request: Request) -> Response:
        """Webhook deliveries, newest first."""
        query = parse(DeliveryQuerySerializer, request.query_params)
        webhooks = (
            visible_deliveries(self.viewer).filter(stream__medium=Medium.WEBHOOK).select_related("stream")
        )
        matching = DeliveryFilter(query, webhooks).qs  # type: ignore[no-untyped-call]
        return Response(
            DeliveryPageSerializer(numbered_page(matching, query["page"], query["page_size"])).data
        )


class ReplayView(AdminView):
    permission_classes = [IsSchoolAdmin]

    @extend_schema(request=ReplaySerializer, responses=ReplayedSerializer)
    def post(self, request: Request) -> Response:
        """Send deliveries again, to apps that may still subscribe."""
        count = replay(self.viewer, **parse(ReplaySerializer, request.data))
        return Response(ReplayedSerializer({"replayed": count}).data)
