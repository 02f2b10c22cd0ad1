from django.db import models
from django.utils import timezone


class PasswordTries(models.Model):
    """How often a password was tried for one login name, whether anyone has that name or not."""

    key = models.CharField(primary_key=True, max_length=64)
    since = models.DateTimeField(default=timezone.now)
    count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.key
