"""The pages of records."""

from django.urls import path

from caifeng.web.views.records import acts, calendar, correcting, downloads, listing, one, saved, venues

urlpatterns = [
    path("records/", listing.records, name="records"),
    path("records/counts/", listing.counts, name="record-counts"),
    path("records/calendar/", calendar.month, name="calendar"),
    path("records/venues/", venues.venues, name="venues"),
    path("records/export/", downloads.export, name="records-export"),
    path("records/act/", acts.bulk, name="records-act"),
    path("records/trash/", acts.trash, name="trash"),
    path("records/restore/", acts.restore, name="records-restore"),
    path("records/views/", saved.views, name="saved-views"),
    path("records/views/add/", saved.add, name="saved-view-add"),
    path("records/views/<int:pk>/", saved.rename, name="saved-view"),
    path("records/views/<int:pk>/delete/", saved.delete, name="saved-view-delete"),
    path("records/add/", correcting.add, name="record-add"),
    path("records/<int:pk>/", one.record, name="record"),
    path("records/<int:pk>/copy/", one.copy, name="record-copy"),
    path("records/<int:pk>/changes/", one.changes, name="record-changes"),
    path("records/<int:pk>/copy/page/", downloads.sandboxed_copy, name="record-copy-page"),
    path("records/<int:pk>/copy/raw/", downloads.raw_copy, name="record-copy-raw"),
    path("records/<int:pk>/files/<int:number>/", downloads.attachment, name="record-file"),
    path("records/<int:pk>/correct/", correcting.correct_field, name="record-correct"),
    path("records/<int:pk>/undo/", correcting.undo, name="record-undo"),
    path("records/<int:pk>/tone/", correcting.tone, name="record-tone"),
    path("records/<int:pk>/favourite/", acts.favourite, name="record-favourite"),
    path("records/<int:pk>/delete/", acts.delete, name="record-delete"),
]
