from django.urls import path

from oapi.api import views

urlpatterns = [
    path("oapi/form/forms", views.CatalogueView.as_view()),
    path("oapi/form/schema", views.SchemaView.as_view()),
    path("oapi/form/answer", views.AnswerView.as_view()),
    path("oapi/form/answers", views.AnswersView.as_view()),
    path("oapi/form/file", views.FileView.as_view()),
    path("oapi/form/changes", views.ChangesView.as_view()),
]
