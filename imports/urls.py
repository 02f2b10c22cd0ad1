from django.urls import include, path

from imports.api import views

AT = "api/form/admin/imports"

urlpatterns = [
    path("", include("imports.form_import.urls")),
    path(AT, views.ImportsView.as_view()),
    path(f"{AT}/template", views.TemplateView.as_view()),
    path(f"{AT}/<hex:uuid>", views.ImportView.as_view()),
    path(f"{AT}/<hex:uuid>/match", views.MatchView.as_view()),
    path(f"{AT}/<hex:uuid>/check", views.CheckView.as_view()),
    path(f"{AT}/<hex:uuid>/start", views.StartView.as_view()),
    path(f"{AT}/<hex:uuid>/marked", views.MarkedView.as_view()),
    path(f"{AT}/<hex:uuid>/passwords", views.PasswordsView.as_view()),
]
