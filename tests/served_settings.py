"""The real settings, for a server that must know the passwords which tests have set."""

from formcenter.settings import *  # noqa: F403

PASSWORD_HASHERS = [f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")]
