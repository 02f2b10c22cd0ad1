"""Login names and passwords of the built-in directory."""

import unicodedata

from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from django.utils.crypto import get_random_string

from identity.auth import login_lockout
from identity.models import Person

UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
FIRST_PASSWORD_ITERATIONS = 100


def normalize_login_name(typed: str) -> str:
    """Phones capitalize, and Chinese keyboards type full-width."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


def authenticate(login_name: str, password: str, counter: str) -> Person | None:
    """Every password check goes through here, so the throttle counts them all."""
    login_lockout.count_try(counter)
    person = Person.objects.filter(username=login_name).first()
    if person is None:
        make_password(password)  # takes as long as a wrong password does
        return None
    if not person.check_password(password):
        return None
    login_lockout.clear(counter)
    return person


def give_first_password(person: Person) -> str:
    """Sets a random password that must be changed, without saving, and returns it.

    Slow hashing protects passwords that people choose. These hold 59 random bits, so a fast hash is
    enough, and a school's thousands take a moment rather than half an hour.
    """
    password = "-".join(get_random_string(4, UNMISTAKABLE) for _part in range(3))
    hasher = PBKDF2PasswordHasher()
    person.password = hasher.encode(password, hasher.salt(), FIRST_PASSWORD_ITERATIONS)
    person.must_change_password = True
    return password
