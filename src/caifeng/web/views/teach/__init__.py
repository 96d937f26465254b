"""Teaching a site: its wrappers and their versions, and the drafts in which they are made."""

from django.urls import path

from caifeng.web.views.teach import edits, lessons, wrappers

urlpatterns = [
    path("sources/<int:pk>/teach/", wrappers.overview, name="teach"),
    path("sources/<int:pk>/teach/progress/", wrappers.progress, name="teach-progress"),
    path("sources/<int:pk>/teach/collect/", wrappers.collect, name="teach-collect"),
    path("sources/<int:pk>/teach/begin/", lessons.begin, name="teach-begin"),
    path("sources/wrappers/<int:pk>/download/", wrappers.download, name="wrapper-download"),
    path("sources/wrappers/<int:pk>/edit/", wrappers.edit, name="wrapper-edit"),
    path("sources/wrappers/<int:pk>/restore/", wrappers.restore, name="wrapper-restore"),
    path("sources/wrappers/<int:pk>/retire/", wrappers.retire, name="wrapper-retire"),
    path("sources/lessons/<int:pk>/", lessons.lesson, name="lesson"),
    path("sources/lessons/<int:pk>/copy/", lessons.copy, name="lesson-copy"),
    path("sources/lessons/<int:pk>/trial/", lessons.trial, name="lesson-trial"),
    path("sources/lessons/<int:pk>/offer/", lessons.offer, name="lesson-offer"),
    path("sources/lessons/<int:pk>/change/", edits.change, name="lesson-change"),
    path("sources/lessons/<int:pk>/save/", lessons.save, name="lesson-save"),
    path("sources/lessons/<int:pk>/discard/", lessons.discard, name="lesson-discard"),
]
