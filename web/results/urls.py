from django.urls import path

from web.results.views import AnswersPage, PivotPage, ProgressPage, ReportPage

urlpatterns = [
    path("admin/data", AnswersPage.as_view()),
    path("admin/data/progress", ProgressPage.as_view()),
    path("admin/stats", ReportPage.as_view()),
    path("admin/stats/pivot", PivotPage.as_view()),
]
