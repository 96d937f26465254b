"""Alerts, their channels and deliveries, the inbox, and the office's mail server."""

from django.urls import path

from caifeng.web.views.alerts import channels, deliveries, errands, inbox, mail, rules

urlpatterns = [
    path("alerts/", rules.alerts, name="alerts"),
    path("alerts/add/", rules.edit, name="alert-add"),
    path("alerts/preview/", rules.preview, name="alert-preview"),
    path("alerts/<int:pk>/", rules.edit, name="alert"),
    path("alerts/<int:pk>/pause/", rules.pause, name="alert-pause"),
    path("alerts/<int:pk>/delete/", rules.delete, name="alert-delete"),
    path("alerts/channels/", channels.channels, name="channels"),
    path("alerts/channels/add/", channels.edit, name="channel-add"),
    path("alerts/channels/<int:pk>/", channels.edit, name="channel"),
    path("alerts/channels/<int:pk>/test/", channels.test, name="channel-test"),
    path("alerts/channels/<int:pk>/delete/", channels.delete, name="channel-delete"),
    path("alerts/deliveries/", deliveries.deliveries, name="deliveries"),
    path("alerts/deliveries/retry/", deliveries.retry_failed, name="delivery-retry"),
    path("errands/<int:pk>/", errands.errand, name="errand"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/read/", inbox.read_all, name="inbox-read"),
    path("inbox/<slug:key>/", inbox.notice, name="notice"),
    path("inbox/<slug:key>/read/", inbox.read, name="notice-read"),
    path("office/mail/", mail.edit, name="mail-settings"),
    path("office/mail/test/", mail.test, name="mail-test"),
    path("office/mail/delete/", mail.delete, name="mail-delete"),
]
