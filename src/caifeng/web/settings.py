"""Django's settings for the web app. Commands use the store's, which load less."""

import secrets
from importlib.metadata import distribution

from caifeng.limits import Limits
from caifeng.store import settings as store

AUTH_PASSWORD_VALIDATORS = store.AUTH_PASSWORD_VALIDATORS
AUTH_USER_MODEL = store.AUTH_USER_MODEL
DATABASES = {"default": {**store.DATABASES["default"], "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = store.DEFAULT_AUTO_FIELD
LOGGING_CONFIG = store.LOGGING_CONFIG
TIME_ZONE = store.TIME_ZONE

INSTALLED_APPS = [
    *store.INSTALLED_APPS,
    "caifeng.web",
    "django.forms",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",  # or its page of docs would load from a CDN
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "caifeng.web.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "caifeng.web.middleware.as_the_visitor_likes",
    "caifeng.web.middleware.LoginRequired",
    "caifeng.web.middleware.ExplainProblems",
    "django.middleware.common.CommonMiddleware",
]
ROOT_URLCONF = "caifeng.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["caifeng.web.tags", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "caifeng.web.frame.frame",
            ],
        },
    }
]
FORM_RENDERER = "caifeng.web.forms.Renderer"
LANGUAGE_CODE = "zh-hans"

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    ("plotly", str(distribution("plotly").locate_file("plotly/package_data"))),
    ("leaflet", str(distribution("django-leaflet").locate_file("leaflet/static/leaflet"))),
]
WHITENOISE_USE_FINDERS = True  # from the packages themselves, with no step that collects them

# Nothing is built from the Host header: links in mail use the address that the admin has set.
ALLOWED_HOSTS = ["*"]
SECRET_KEY = secrets.token_urlsafe(50)  # until `server.application` puts the store's own in its place
SETUP_TOKEN = secrets.token_urlsafe(18)
LOGIN_URL = "login"
PASSWORD_RESET_TIMEOUT = 24 * 3600
# Cookies know no ports, so other programs on this host must not share their names.
SESSION_COOKIE_NAME = "caifeng_session"
CSRF_COOKIE_NAME = "caifeng_csrf"
CSRF_FAILURE_VIEW = "caifeng.web.views.errors.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

LIMITS = Limits.from_environment()
DATA_UPLOAD_MAX_MEMORY_SIZE = LIMITS.upload_bytes
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5 * LIMITS.site_list_rows
