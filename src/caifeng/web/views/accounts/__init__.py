"""Getting in, and one's own account."""

from django.urls import path

from caifeng.web.views.accounts import entry, own, recovery

urlpatterns = [
    path("setup/", entry.set_up, name="setup"),
    path("login/", entry.log_in, name="login"),
    path("logout/", entry.log_out, name="logout"),
    path("register/", entry.join, name="register"),
    path("language/", entry.choose_language, name="language"),
    path("recover/", recovery.recover, name="recover"),
    path("recover/<int:pk>/<str:token>/", recovery.reset, name="password-reset"),
    path("account/", own.account, name="account"),
    path("account/words/", own.watched_words, name="watched-words"),
    path("account/password/", own.change_password, name="password"),
    path("account/delete/", own.delete, name="account-delete"),
]
