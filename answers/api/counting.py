"""The API for statistics and the report. It counts answers and shows none."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.serializers import QuerySerializer, ScopesField, queried_answers
from answers.reports.report import report
from answers.reports.statistics import statistics
from formcenter.api.serializers import Boolean, Integer, Serializer, Text, parse
from forms_app.api.base import PolicyView
from forms_app.fields.base import Chart
from forms_app.permissions import Ability


class StatisticsQuerySerializer(QuerySerializer):
    field = Text(required=False, allow_null=True, max_length=100)
    fresh = Boolean(default=False, help_text="Count again, rather than use the last minute's result.")
    listed = Boolean(default=False, help_text="Count only what I may also list, if I may count more.")


class BucketSerializer(Serializer):
    value = serializers.JSONField(allow_null=True)
    label = Text()  # type: ignore[assignment]
    count = Integer()


class StatisticsSerializer(Serializer):
    total = Integer()
    by_status = BucketSerializer(many=True)
    by_field = BucketSerializer(many=True)
    truncated = serializers.BooleanField(help_text="Whether byField holds only the commonest values.")
    cached = serializers.BooleanField()
    computed_at = serializers.DateTimeField()


class StatisticsView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(request=StatisticsQuerySerializer, responses=StatisticsSerializer)
    def post(self, request: Request) -> Response:
        """Counts of the answers in my scope, by status and by one field."""
        query = parse(StatisticsQuerySerializer, request.data)
        answers = queried_answers(self.viewer, query, Ability.READ if query["listed"] else Ability.COUNT)
        counted = statistics(answers, query.get("field"), query["fresh"])
        return Response(StatisticsSerializer(counted).data)


class ReportQuerySerializer(QuerySerializer):
    without_rejected = Boolean(default=False, help_text="Leave rejected answers out, as progress does.")
    rank_by = Text(
        required=False, allow_null=True, max_length=100, help_text="The question to rank teachers by."
    )


class DaySerializer(Serializer):
    day = serializers.DateField()
    count = Integer()


class SummarySerializer(Serializer):
    count = Integer()
    min = serializers.FloatField()
    mean = serializers.FloatField()
    median = serializers.FloatField()
    max = serializers.FloatField()


class BinSerializer(Serializer):
    from_ = serializers.FloatField()
    to = serializers.FloatField()
    count = Integer()


class FieldReportSerializer(Serializer):
    key = Text(source="field.key")
    label = Text(source="field.label")  # type: ignore[assignment]
    type = Text(source="field.type")
    chart = serializers.ChoiceField([Chart.BARS.value, Chart.HISTOGRAM.value], source="field.chart")
    ready = serializers.BooleanField()
    buckets = BucketSerializer(many=True)
    summary = SummarySerializer(allow_null=True)
    bins = BinSerializer(many=True)


class ScoreReportSerializer(Serializer):
    key = Text(help_text="Of a computed field; or `$points`, the sum of all scores, if the form has none.")
    label = Text()  # type: ignore[assignment]
    summary = SummarySerializer(allow_null=True)
    bins = BinSerializer(many=True)


class QuestionReportSerializer(Serializer):
    key = Text(source="field.key")
    label = Text(source="field.label")  # type: ignore[assignment]
    correct = Text(source="field.correct_text", help_text="The current version's right answer, in words.")
    asked = Integer()
    right = Integer()
    wrong = Integer()
    blank = Integer()


class QuizReportSerializer(Serializer):
    ready = serializers.BooleanField()
    scores = ScoreReportSerializer(many=True)
    questions = QuestionReportSerializer(many=True)


class RankedSerializer(Serializer):
    rank = Integer()
    value = serializers.JSONField(allow_null=True)
    label = Text()  # type: ignore[assignment]
    detail = Text(allow_blank=True, help_text="A teacher's subjects today.")
    mean = serializers.FloatField()
    count = Integer()


class RankedTableSerializer(Serializer):
    by = Text(help_text="`$target`, `$targetSubject` or `$subjectClass`.")
    lines = RankedSerializer(many=True)
    hidden = Integer(help_text="How many answers are left out to keep them anonymous.")


class RankingChoiceSerializer(Serializer):
    key = Text()
    label = Text()  # type: ignore[assignment]


class RankingSerializer(Serializer):
    key = Text(allow_null=True)
    choices = RankingChoiceSerializer(many=True, help_text="What `rankBy` may be.")
    tables = RankedTableSerializer(many=True, help_text="Empty if an anonymous form is filtered.")


class ReportSerializer(Serializer):
    wire_names = {"field_reports": "fields"}

    total = Integer()
    rejected_left_out = Integer()
    scopes = ScopesField()
    by_status = BucketSerializer(many=True)
    by_review_state = BucketSerializer(many=True, help_text="Empty if the form never had steps.")
    by_day = DaySerializer(many=True)
    by_class = BucketSerializer(many=True)
    by_grade = BucketSerializer(many=True)
    field_reports = FieldReportSerializer(many=True)
    quiz = QuizReportSerializer(allow_null=True)
    ranking = RankingSerializer(allow_null=True, help_text="Under `oncePer: teacher`.")


class ReportView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(request=ReportQuerySerializer, responses=ReportSerializer)
    def post(self, request: Request) -> Response:
        """The answers in my scope by day, status, class, and each charted field that is not sensitive."""
        query = parse(ReportQuerySerializer, request.data)
        counted = report(queried_answers(self.viewer, query), query["without_rejected"], query.get("rank_by"))
        return Response(ReportSerializer(counted).data)
