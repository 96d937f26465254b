"""Briefings, with their series, plans and Word templates."""

from django.urls import path

from caifeng.web.views.briefings import editor, items, making, plans, reading, series, templates

urlpatterns = [
    path("briefings/", reading.briefings, name="briefings"),
    path("briefings/add/", making.add, name="briefing-add"),
    path("briefings/offer/", making.offer, name="briefing-offer"),
    path("briefings/pick/", making.pick_records, name="briefing-pick"),
    path("briefings/<int:pk>/", reading.briefing, name="briefing"),
    path("briefings/<int:pk>/file.<slug:format>", reading.download, name="briefing-file"),
    path("briefings/<int:pk>/preview/", reading.preview, name="briefing-preview"),
    path("briefings/<int:pk>/send/", reading.send_again, name="briefing-send"),
    path("briefings/<int:pk>/tick/", editor.tick, name="briefing-tick"),
    path("briefings/<int:pk>/arrange/", editor.arrange, name="briefing-arrange"),
    path("briefings/<int:pk>/note/", editor.note, name="briefing-note"),
    path("briefings/<int:pk>/layout/", editor.layout, name="briefing-layout"),
    path("briefings/<int:pk>/top-up/", editor.add_newer, name="briefing-top-up"),
    path("briefings/<int:pk>/delete/", editor.delete, name="briefing-delete"),
    path("briefings/<int:pk>/link/", items.paste, name="briefing-link"),
    path("briefings/<int:pk>/items/add/", items.add, name="briefing-item-add"),
    path("briefings/<int:pk>/items/<int:item>/", items.edit, name="briefing-item"),
    path("briefings/series/", series.series, name="briefing-series"),
    path("briefings/series/add/", series.edit, name="series-add"),
    path("briefings/series/<int:pk>/", series.edit, name="series"),
    path("briefings/series/<int:pk>/delete/", series.delete, name="series-delete"),
    path("briefings/plans/", plans.plans, name="plans"),
    path("briefings/plans/add/", plans.edit, name="plan-add"),
    path("briefings/plans/preview/", plans.preview, name="plan-preview"),
    path("briefings/plans/<int:pk>/", plans.edit, name="plan"),
    path("briefings/plans/<int:pk>/pause/", plans.pause, name="plan-pause"),
    path("briefings/plans/<int:pk>/delete/", plans.delete, name="plan-delete"),
    path("briefings/templates/", templates.templates, name="word-templates"),
    path("briefings/templates/ours/", templates.ours, name="word-template-ours"),
    path("briefings/templates/<int:pk>/", templates.download, name="word-template"),
    path("briefings/templates/<int:pk>/delete/", templates.delete, name="word-template-delete"),
]
