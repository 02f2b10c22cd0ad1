from collections.abc import Iterable

from identity.models import Person


def names_of(user_ids: Iterable[int | None]) -> dict[int | None, str]:
    """Names from the local table, in one query; the directory is not asked."""
    return dict(Person.objects.filter(id__in=set(filter(None, user_ids))).values_list("id", "name"))
