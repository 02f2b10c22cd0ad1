"""The real settings, with a baseline view and cheap password hashing: logins are not measured."""

from formcenter.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A few people stand in for a whole school. Their calls are still counted.
PERSON_RATE = APP_RATE = 10**9
ROOT_URLCONF = "benchmarks.baseline"
