"""The API that tells who has answered."""

from collections.abc import Sequence

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.filling import ObstacleSerializer
from answers.api.serializers import FormRefSerializer, ScopesField
from answers.reports.counts import count_answers
from answers.reports.progress import Turnout, by_class, by_school, missing_people
from answers.selectors.missing_people import Collection, SchoolProgress, missing_schools, school_progress
from answers.submission.active_answers import SchoolState
from formcenter.api.paging import PageQuerySerializer
from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text, parse
from forms_app.api.base import PolicyView
from forms_app.permissions import Ability
from forms_app.schema.periods import neighbours
from forms_app.schema.settings import settings_of
from forms_app.selectors.forms import find_form


class PeriodQuerySerializer(FormRefSerializer):
    period = Text(
        required=False, allow_null=True, max_length=20, help_text="Like 2027-03-01, 2027-W09 or 2027-03."
    )


class TurnoutSerializer(Serializer):
    expected = Integer()
    answered = Integer()


class ClassTurnoutSerializer(TurnoutSerializer):
    class_id = HexId(source="id", allow_null=True)
    name = Text(
        allow_null=True, help_text="Null for those in no class; if anonymous, with the small classes."
    )


class SchoolTurnoutSerializer(TurnoutSerializer):
    sch_id = Integer(source="id")
    name = Text(allow_blank=True)
    # Only if the form takes one answer for each school.
    state = serializers.ChoiceField([each.value for each in SchoolState], required=False)
    answered_at = serializers.DateTimeField(allow_null=True)
    can_answer = serializers.BooleanField(required=False, help_text="Whether anyone may answer for it.")


class ProgressSerializer(TurnoutSerializer):
    answers = Integer(
        allow_null=True, help_text="If nobody is missing: how many are not deleted or rejected."
    )
    classes = ClassTurnoutSerializer(many=True)
    schools = SchoolTurnoutSerializer(many=True, allow_null=True)
    period = Text(allow_null=True)
    previous_period = Text(allow_null=True)
    next_period = Text(allow_null=True)
    scopes = ScopesField()
    refusal = ObstacleSerializer(allow_null=True, help_text="Why the form takes no answers now.")
    can_remind = serializers.BooleanField(help_text="Whether the form takes a reminder for this period.")


class ProgressView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(parameters=[PeriodQuerySerializer], responses=ProgressSerializer)
    def get(self, request: Request) -> Response:
        """How many have answered, by class; over several schools, or with one answer for each, by school."""
        query = parse(PeriodQuerySerializer, request.query_params)
        form, period = find_form(self.viewer.school_id, query["form"]), query.get("period")
        collection = Collection.for_viewer(self.viewer, form, Ability.COUNT, period)
        schools: Sequence[SchoolProgress | Turnout] | None = None
        if settings_of(form).per_school:
            schools = school_progress(collection)
        elif collection.covered is not None:
            schools = by_school(collection)
        classes = by_class(collection) if schools is None else []
        previous, following = neighbours(settings_of(form), collection.period)
        progress = {
            "expected": sum(each.expected for each in schools or classes),
            "answered": sum(each.answered for each in schools or classes),
            "answers": None if settings_of(form).expects_everyone else sum(count_answers(collection.parts)),
            "classes": classes,
            "schools": schools,
            "period": collection.period.key or None,
            "previous_period": previous and previous.key,
            "next_period": following and following.key,
            "scopes": collection.data_scope.scopes,
            "refusal": collection.refusal,
            "can_remind": collection.why_not_remind is None,
        }
        return Response(ProgressSerializer(progress).data)


class MissingQuerySerializer(PeriodQuerySerializer, PageQuerySerializer):
    class_id = HexId(required=False)
    page_size = Integer(min_value=1, max_value=1000, default=20)
    looked = Boolean(
        default=False, help_text="Of a lookup form: list those who have opened their row instead."
    )


class MissingPersonSerializer(Serializer):
    user_id = Integer(allow_null=True, help_text="Null where schools are missing, and not people.")
    sch_id = Integer(source="id", required=False, help_text="Of a missing school.")
    state = serializers.ChoiceField([each.value for each in SchoolState], required=False)
    name = Text(allow_blank=True)
    number = Text(allow_null=True)
    class_name = Text(allow_null=True)


class MissingSerializer(Serializer):
    items = MissingPersonSerializer(many=True)
    total = Integer()


class MissingView(PolicyView):
    needs = (Ability.READ,)

    @extend_schema(parameters=[MissingQuerySerializer], responses=MissingSerializer)
    def get(self, request: Request) -> Response:
        """Who has not answered, by class and number; or which schools have not."""
        query = parse(MissingQuerySerializer, request.query_params)
        form = find_form(self.viewer.school_id, query["form"])
        stop = query["page"] * query["page_size"]
        if settings_of(form).per_school:
            schools = missing_schools(
                Collection.for_viewer(self.viewer, form, Ability.READ, query.get("period"))
            )
            shown = schools[stop - query["page_size"] : stop]
            return Response(MissingSerializer({"items": shown, "total": len(schools)}).data)
        missing = missing_people(
            self.viewer, form, query.get("period"), query.get("class_id"), query["looked"]
        )
        page = {"items": missing.listed(stop - query["page_size"], stop), "total": missing.people.count()}
        return Response(MissingSerializer(page).data)
