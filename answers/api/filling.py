"""The API for filling in forms: the to-do list, one form, and the submit."""

from contextlib import suppress

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.submit import Submission, submit
from answers.api.serializers import FormRefSerializer, NamedSerializer, ResultSerializer, SettingsSerializer
from answers.selectors.filling import filling_of, find_subjects, prefill_of, todo
from answers.submission.active_answers import SchoolState
from formcenter.api.serializers import HexId, Integer, JsonObject, Serializer, Text, parse
from formcenter.errors import InvalidInput, Problem
from forms_app.api.serializers import PageSchemaSerializer
from forms_app.schema.steps import Step
from forms_app.schema.versions import served_schema
from forms_app.selectors.forms import find_form
from identity.api.base import PersonView
from identity.api.serializers import PeopleSerializer
from identity.directory import DirectoryDown

STATES = ["open", "not_open", "closed", "full"]
MEANT_FOR_ME = "It asks me or my child. False where only a right or a share lets me answer."


class SubjectSerializer(NamedSerializer):
    answered = serializers.BooleanField(help_text="On a lookup form: whether their row has been opened.")
    has_row = serializers.BooleanField(help_text="Whether a lookup form has a row about them to read now.")
    answered_by = NamedSerializer(allow_null=True, help_text="Who sent the latest answer, if I may know.")
    answered_at = serializers.DateTimeField(allow_null=True)
    targets_left = Integer(help_text="How many of their teachers they have yet to rate.")


class TargetSerializer(NamedSerializer):
    subject = Text(allow_blank=True, help_text="What they teach the class.")
    answered = serializers.BooleanField()


class ObstacleSerializer(Serializer):
    reason = Text()
    msg = Text(source="message")


class AnnouncedStepSerializer(Serializer):
    name = Text()
    conditional = serializers.SerializerMethodField("has_condition", help_text="Some answers skip it.")

    def has_condition(self, step: Step) -> bool:
        return bool(step.condition)


class ReturnedSerializer(Serializer):
    answer_id = HexId()
    subject_id = Integer(allow_null=True)
    subject_name = Text(allow_null=True, allow_blank=True)


class SchoolAnswerSerializer(Serializer):
    state = serializers.ChoiceField([each.value for each in SchoolState])
    answer_id = HexId(allow_null=True)
    remark = Text(allow_blank=True, help_text="Such as why it was returned.")


class OfferSerializer(Serializer):
    settings = SettingsSerializer()
    state = serializers.ChoiceField(STATES)
    refusal = ObstacleSerializer(allow_null=True, help_text="What a submit of mine would meet now.")
    seats_left = serializers.DictField(child=serializers.DictField(child=Integer()))
    answers_left = Integer(allow_null=True)
    readers = Text(help_text="A sentence on who will be able to read the answer.")
    right_answers = serializers.DictField(help_text="By key, once they may be shown.")
    steps = AnnouncedStepSerializer(many=True, source="settings.steps")


class FillingSerializer(OfferSerializer):
    subjects = SubjectSerializer(many=True, help_text="Whom the form asks me about: myself, my children.")
    meant_for_me = serializers.BooleanField(help_text=MEANT_FOR_ME)
    can_fill_for_others = serializers.BooleanField()
    targets = TargetSerializer(many=True, help_text="The teachers to rate, under `oncePer: teacher`.")
    readers_key = Text(help_text="Send it with the answer, to be refused if families have since been let in.")
    guessable = serializers.BooleanField(help_text="It is anonymous, but asks too few people to hide one.")
    prefilled = serializers.BooleanField(help_text="Whether `answer/prefill` has anything to give.")
    returned = ReturnedSerializer(many=True, help_text="My newest requests that wait for my correction.")
    school = SchoolAnswerSerializer(allow_null=True, help_text="Null unless I answer it for my school.")
    can_name_delegates = serializers.BooleanField()


class ResolvedSerializer(PageSchemaSerializer):
    filling = FillingSerializer()


class ResolveQuerySerializer(FormRefSerializer):
    subject_id = Integer(required=False, help_text="Whose `targets` to list. By default the first subject's.")


class ResolveView(PersonView):
    @extend_schema(parameters=[ResolveQuerySerializer], responses=ResolvedSerializer)
    def get(self, request: Request) -> Response:
        """The current version of a form that is meant for me, and whether I can fill it now."""
        query = parse(ResolveQuerySerializer, request.query_params)
        form = find_form(self.viewer.school_id, query["form"])
        filling = filling_of(self.viewer, form, query.get("subject_id"))
        return Response(ResolvedSerializer(vars(served_schema(form)) | {"filling": filling}).data)


class PrefillQuerySerializer(FormRefSerializer):
    subject_id = Integer(required=False, help_text="By default myself.")


class PrefillSerializer(Serializer):
    values = serializers.DictField()
    facts = serializers.DictField(child=Text(), help_text="Those that the schema's `logic` reads.")
    fixed = serializers.ListField(child=Text(), help_text="The read-only keys that follow no formula.")


class PrefillView(PersonView):
    @extend_schema(parameters=[PrefillQuerySerializer], responses=PrefillSerializer)
    def get(self, request: Request) -> Response:
        """What a form starts with for one subject."""
        query = parse(PrefillQuerySerializer, request.query_params)
        form = find_form(self.viewer.school_id, query["form"])
        prefill = prefill_of(self.viewer, form, query.get("subject_id", self.viewer.user_id))
        return Response(PrefillSerializer(prefill).data)


class SubjectsQuerySerializer(FormRefSerializer):
    keyword = Text(default="", allow_blank=True, trim_whitespace=True, max_length=200)


class SubjectsView(PersonView):
    @extend_schema(parameters=[SubjectsQuerySerializer], responses=PeopleSerializer)
    def get(self, request: Request) -> Response:
        """Find someone to fill a form for, among those whom it asks about."""
        query = parse(SubjectsQuerySerializer, request.query_params)
        found = find_subjects(self.viewer, find_form(self.viewer.school_id, query["form"]), query["keyword"])
        return Response(PeopleSerializer({"items": found}).data)


class TaskSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    app_code = Text(source="form.app_code")
    code = Text(source="form.code")
    name = Text(source="schema.name")
    description = Text(source="schema.rendered_description.plain", allow_blank=True, help_text="Plain text.")
    version = Integer(source="form.version")
    answered = serializers.BooleanField()
    state = serializers.ChoiceField(STATES)
    subjects = SubjectSerializer(many=True)
    meant_for_me = serializers.BooleanField(help_text=MEANT_FOR_ME)
    can_fill_for_others = serializers.BooleanField()
    on_demand = serializers.BooleanField(source="settings.on_demand")
    school = SchoolAnswerSerializer(allow_null=True)
    opens_at = serializers.DateTimeField(source="settings.opens_at", allow_null=True)
    closes_at = serializers.DateTimeField(source="settings.closes_at", allow_null=True)
    once_per = Text(source="settings.once_per", allow_null=True)
    anonymous = serializers.BooleanField(source="settings.anonymous")
    lookup = serializers.BooleanField(source="settings.lookup")
    expects_everyone = serializers.BooleanField(source="settings.expects_everyone")


class TodoSerializer(Serializer):
    items = TaskSerializer(many=True)


class TodoView(PersonView):
    @extend_schema(responses=TodoSerializer)
    def get(self, request: Request) -> Response:
        """The forms that I can fill, and whether I have."""
        return Response(TodoSerializer({"items": todo(self.viewer)}).data)


class SubmissionSerializer(FormRefSerializer):
    version = Integer(required=False, allow_null=True)
    readers_key = Text(required=False, allow_null=True, max_length=20)
    values = JsonObject()
    subject_id = Integer(required=False, allow_null=True)
    target_id = Integer(required=False, allow_null=True, help_text="One of `filling.targets`.")
    request_id = Text(required=False, allow_null=True, max_length=200)
    draft_revision = Text(
        required=False,
        allow_blank=True,
        max_length=32,
        help_text="Refuse if my draft has changed since this one, or was sent. Empty if there was no draft.",
    )


class ReceiptSerializer(Serializer):
    answer_id = HexId(allow_null=True, help_text="Null on an anonymous form, as is the number.")
    answer_no = Text(allow_null=True)
    version = Integer()
    results = ResultSerializer(many=True, help_text="What is shown only after sending, such as a score.")


RECEIPT = ReceiptSerializer()


class SubmitView(PersonView):
    @extend_schema(request=SubmissionSerializer, responses=ReceiptSerializer)
    def post(self, request: Request) -> Response:
        """Send an answer. A repeat with the same requestId gets the first one's receipt."""
        receipt = submit(self.viewer, Submission(**parse(SubmissionSerializer, request.data)))
        return Response(RECEIPT.to_representation(receipt))

    def handle_exception(self, error: Exception) -> Response:
        """With the directory down, naming someone else is code 2, even if the caller's lookup failed."""
        if isinstance(error, DirectoryDown):
            with suppress(APIException):  # an unreadable body names nobody
                body, caller = self.request.data, self.request._request.user
                if isinstance(body, dict) and body.get("subjectId") not in (None, caller.pk):
                    raise InvalidInput(Problem("subjectId", error.message), reason=error.reason)
        return super().handle_exception(error)
