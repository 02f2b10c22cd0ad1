from django.urls import path

from access.api import views

urlpatterns = [
    path("api/form/admin/form-access/owner", views.OwnerView.as_view()),
    path("api/form/admin/form-access/grants", views.GrantsView.as_view()),
    path("api/form/admin/form-access/grants/revoke", views.RevokeView.as_view()),
]
