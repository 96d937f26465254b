"""Who uses it."""

from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """Our own, so that accounts can gain fields without swapping the model under users' data."""
