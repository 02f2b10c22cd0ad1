from django.urls import path

from notifications.api import deliveries, inbox, reminders

urlpatterns = [
    path("api/form/admin/form-access/endpoint", deliveries.EndpointView.as_view()),
    path("api/form/admin/form-access/deliveries", deliveries.DeliveriesView.as_view()),
    path("api/form/admin/form-access/deliveries/replay", deliveries.ReplayView.as_view()),
    path("api/form/admin/data/remind", reminders.RemindView.as_view()),
    path("api/form/reminders", reminders.RemindersView.as_view()),
    path("api/form/inbox", inbox.InboxView.as_view()),
    path("api/form/inbox/read", inbox.ReadView.as_view()),
]
