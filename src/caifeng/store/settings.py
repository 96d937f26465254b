"""Django's settings."""

from caifeng.store.location import database_settings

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

DATABASES = {"default": database_settings()}
# Where a partial index isn't supported, only speed is lost.
SILENCED_SYSTEM_CHECKS = ["models.W037"]
