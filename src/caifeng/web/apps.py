"""The web app's start."""

from django.apps import AppConfig
from django.conf import settings


class WebConfig(AppConfig):
    name = "caifeng.web"

    def ready(self) -> None:
        # Django's time helpers need a default zone. Named in the settings file, it would become the whole process's.
        settings.TIME_ZONE = "UTC"
