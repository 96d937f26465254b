"""The admin's pages: users, roles and the office's settings."""

from django.urls import path

from caifeng.web.views.office import collecting, preferences, roles, users, workers

urlpatterns = [
    path("office/", users.users, name="users"),
    path("office/users/add/", users.add, name="user-add"),
    path("office/users/<int:pk>/", users.edit, name="user"),
    path("office/users/<int:pk>/approve/", users.approve, name="user-approve"),
    path("office/users/<int:pk>/link/", users.new_link, name="user-link"),
    path("office/users/<int:pk>/delete/", users.delete, name="user-delete"),
    path("office/roles/", roles.roles, name="roles"),
    path("office/roles/add/", roles.edit, name="role-add"),
    path("office/roles/<int:pk>/", roles.edit, name="role"),
    path("office/roles/<int:pk>/delete/", roles.delete, name="role-delete"),
    path("office/settings/", preferences.edit, name="office-settings"),
    path("office/collecting/", collecting.edit, name="collecting-settings"),
    path("office/workers/", workers.show, name="workers"),
]
