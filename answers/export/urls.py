from django.urls import path

from answers.api import export

urlpatterns = [
    path("api/form/admin/data/export", export.AnswerExportView.as_view()),
    path("api/form/admin/data/export/attachments", export.AttachmentExportView.as_view()),
    path("api/form/admin/data/export/columns", export.ExportColumnsView.as_view()),
    path("api/form/admin/data/export/missing", export.MissingExportView.as_view()),
    path("api/form/admin/data/export/stats", export.ReportExportView.as_view()),
]
