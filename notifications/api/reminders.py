from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.progress import PeriodQuerySerializer
from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text, parse
from forms_app.api.base import PolicyView
from forms_app.permissions import Ability
from forms_app.selectors.forms import find_form
from identity.api.base import PersonView
from notifications.actions.reminders import remind
from notifications.selectors.reminders import reminders_for


class RemindSerializer(PeriodQuerySerializer):
    class_id = HexId(required=False, allow_null=True, help_text="Only the pupils of this class.")


class RoundSerializer(Serializer):
    missing = Integer()
    reminded = Integer()
    already_reminded = Integer(help_text="Those missing who had a reminder earlier today.")
    unreachable = Integer(required=False, help_text="Missing schools that have nobody to remind.")
    emails = Integer()
    robot = Boolean(help_text="Whether the counts go to the school's group robot.")


class NoticeSerializer(Serializer):
    form_uuid = HexId()
    name = Text()
    subject_id = Integer()
    subject_name = Text(allow_blank=True)
    closes_at = serializers.DateTimeField(allow_null=True, help_text="Or the end of the period, if sooner.")
    reminded_at = serializers.DateTimeField()
    lookup = Boolean(help_text="Whether there is a row to look at, and nothing to fill.")


class NoticeListSerializer(Serializer):
    items = NoticeSerializer(many=True)


class RemindView(PolicyView):
    needs = (Ability.HANDLE,)

    @extend_schema(request=RemindSerializer, responses=RoundSerializer)
    def post(self, request: Request) -> Response:
        """Remind those in my scope who have not answered, and their guardians."""
        asked = parse(RemindSerializer, request.data)
        form = find_form(self.viewer.school_id, asked.pop("form"))
        return Response(RoundSerializer(remind(self.viewer, form, **asked)).data)


class RemindersView(PersonView):
    @extend_schema(responses=NoticeListSerializer)
    def get(self, request: Request) -> Response:
        """The reminders about me and my children that are still pending."""
        return Response(NoticeListSerializer({"items": reminders_for(self.viewer)}).data)
