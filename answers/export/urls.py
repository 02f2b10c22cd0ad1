from django.urls import path

from answers.export import views

urlpatterns = [
    path("api/form/admin/data/export", views.AnswerExportView.as_view()),
    path("api/form/admin/data/export/attachments", views.AttachmentExportView.as_view()),
    path("api/form/admin/data/export/columns", views.ExportColumnsView.as_view()),
    path("api/form/admin/data/export/missing", views.MissingExportView.as_view()),
    path("api/form/admin/data/export/stats", views.ReportExportView.as_view()),
]
