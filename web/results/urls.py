from django.urls import path

from web.results.views import AnswersPage, ProgressPage, ReportPage

urlpatterns = [
    path("admin/data", AnswersPage.as_view()),
    path("admin/data/progress", ProgressPage.as_view()),
    path("admin/stats", ReportPage.as_view()),
]
