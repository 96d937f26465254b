"""Django's settings."""

import os

import dj_database_url

from caifeng.store.database import home

INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "django.contrib.sessions", "caifeng.store"]
AUTH_USER_MODEL = "store.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGGING_CONFIG = None
TIME_ZONE = None  # or Django would set the whole process's zone
USE_I18N = False

_url = os.environ.get("CAIFENG_DATABASE_URL")
_database = (
    dj_database_url.parse(_url)
    if _url
    else dj_database_url.DBConfig(ENGINE="django.db.backends.sqlite3", NAME=str(home() / "caifeng.sqlite3"))
)
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A transaction that reads and then writes would otherwise fail at once when another process is writing.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    }
DATABASES = {"default": _database}
