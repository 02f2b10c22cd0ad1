from django.urls import path

from imports.designs import views

urlpatterns = [
    path("api/form/admin/forms/from-sheet", views.FormFromSheetView.as_view()),
    path("api/form/admin/forms/from-sheet/preview", views.ProposalView.as_view()),
    path("api/form/admin/forms/from-sheet/template", views.FormTemplateView.as_view()),
]
