"""Login names and passwords of the built-in directory."""

import time
import unicodedata
from dataclasses import dataclass

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, PBKDF2PasswordHasher
from django.db.models import QuerySet
from django.utils.crypto import get_random_string, salted_hmac

from formcenter.db.prepared import prepared
from identity.auth import hashing, login_lockout
from identity.models import Person

UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
FIRST_PASSWORD_ITERATIONS = 100
PBKDF2_HASH = f"{PBKDF2PasswordHasher.algorithm}$"
FAST_HASH = f"{PBKDF2_HASH}{FIRST_PASSWORD_ITERATIONS}$"


@dataclass(frozen=True)
class RightPassword:
    person: Person
    counter: str
    better_hash: str | None

    def record(self) -> None:
        """Clears the tries and upgrades the hash. Call it inside `writing()`, to share the login's commit."""
        login_lockout.clear(self.counter)
        if self.better_hash:
            upgraded = Person(password=self.person.password, kept_session_hash=self.person.kept_session_hash)
            upgraded.upgrade_password(self.better_hash)
            _unchanged(self.person).update(
                password=upgraded.password, kept_session_hash=upgraded.kept_session_hash
            )


def normalize_login_name(typed: str) -> str:
    """Phones capitalize, and Chinese keyboards type full-width."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


def authenticate(login_name: str, password: str, counter: str, upgrade: bool = False) -> RightPassword | None:
    """Every guess goes through here, so the lockout counts them all. Call it with a `place_in_line()`."""
    login_lockout.count_try(counter)
    person = next(iter(_named(login_name)), None)
    encoded = person.password if person else UNUSABLE_PASSWORD_PREFIX
    if encoded.startswith(FAST_HASH):
        if person and is_password_of(person, password):
            return RightPassword(person, counter, None)
        encoded = UNUSABLE_PASSWORD_PREFIX  # for which Django spends one slow hash, as for an unknown name
    right, outdated, cost = hashing.verify(password, encoded)
    if person and right:
        upgrading = upgrade and outdated and not person.must_change_password
        return RightPassword(person, counter, hashing.encode(password) if upgrading else None)
    if (
        Person.objects.filter(password__startswith=PBKDF2_HASH)
        .exclude(password__startswith=FAST_HASH)
        .exists()
    ):
        # Those hashes take ten times as long, which would tell their names from unknown ones.
        time.sleep(cost.short_of_pbkdf2())
    return None


@prepared()
def _named(login_name: str) -> QuerySet[Person]:
    return Person.objects.filter(username=login_name)


def is_password_of(person: Person, password: str) -> bool:
    """Counts no try, so it is only for someone who has just shown that they know it."""
    if person.password.startswith(FAST_HASH):
        return PBKDF2PasswordHasher().verify(password, person.password)
    return hashing.verify(password, person.password)[0]


def store_chosen_password(person: Person, encoded: str) -> bool:
    """False if the stored one has changed since `person` was read. Call it inside `writing()`."""
    return bool(_unchanged(person).update(password=encoded, must_change_password=False, kept_session_hash=""))


def _unchanged(person: Person) -> QuerySet[Person]:
    """Hashing takes a while, in which an admin may reset the password."""
    return Person.objects.filter(id=person.id, password=person.password)


def give_first_password(person: Person, seed: str = "") -> str:
    """Sets a password that must be changed, without saving, and returns it. Without a seed it is random.

    Slow hashing protects passwords that people choose. These hold 59 random bits, so a fast hash is
    enough, and a school's thousands take a moment rather than half an hour.
    """
    password = _derived(person, seed or get_random_string(32))
    hasher = PBKDF2PasswordHasher()
    person.password = hasher.encode(password, hasher.salt(), FIRST_PASSWORD_ITERATIONS)
    person.must_change_password = True
    return password


def first_password_from(person: Person, seed: str) -> str | None:
    """The password that this seed gave them, if they still have it."""
    password = _derived(person, seed)
    # No seed gave a slow hash, and 1.0.0 made those of first passwords at a login.
    return password if person.password.startswith(FAST_HASH) and is_password_of(person, password) else None


def _derived(person: Person, seed: str) -> str:
    """It takes both the seed and the secret key, so the database alone gives no password away."""
    digest = salted_hmac("first password", f"{seed}\n{person.username}", algorithm="sha256").digest()
    number, base = int.from_bytes(digest), len(UNMISTAKABLE)
    letters = "".join(UNMISTAKABLE[number // base**place % base] for place in range(12))
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"
