"""Every open login holds this class's dotted path, so moving it would log everyone out."""

from typing import Any

from django.contrib.auth.backends import BaseBackend

from identity.directory import stored_person
from identity.models import Person


class PersonBackend(BaseBackend):
    """Finds the person of a session. Whether they still have a place here is for the directory to say."""

    def get_user(self, user_id: Any) -> Person | None:
        return stored_person(user_id)
