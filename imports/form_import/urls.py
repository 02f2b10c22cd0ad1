from django.urls import path

from imports.api import form_import

urlpatterns = [
    path("api/form/admin/forms/from-sheet", form_import.FormFromSheetView.as_view()),
    path("api/form/admin/forms/from-sheet/preview", form_import.ProposalView.as_view()),
    path("api/form/admin/forms/from-sheet/template", form_import.FormTemplateView.as_view()),
]
