"""The pages of topics."""

from django.urls import path

from caifeng.web.views.topics import editor, reading

urlpatterns = [
    path("topics/", reading.topics, name="topics"),
    path("topics/backlog/", reading.backlog, name="topics-backlog"),
    path("topics/add/", editor.edit, name="topic-add"),
    path("topics/try/", editor.try_out, name="topic-try"),
    path("topics/preview/", editor.preview, name="topic-preview"),
    path("topics/<int:pk>/", reading.topic, name="topic"),
    path("topics/<int:pk>/edit/", editor.edit, name="topic-edit"),
    path("topics/<int:pk>/mark/", editor.mark, name="topic-mark"),
    path("topics/<int:pk>/delete/", editor.delete, name="topic-delete"),
]
