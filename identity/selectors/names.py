from collections.abc import Iterable

from django.utils.translation import gettext as _

from identity.models import Person, School


def names_of(user_ids: Iterable[int | None]) -> dict[int | None, str]:
    """Names from the local table, in one query; the directory is not asked."""
    return dict(Person.objects.filter(id__in=set(filter(None, user_ids))).values_list("id", "name"))


def school_names(school_ids: Iterable[int]) -> dict[int, str]:
    """In the given order. An outside directory's school has no name until one of its people has logged in."""
    wanted = list(school_ids)
    known = dict(School.objects.filter(id__in=wanted).values_list("id", "name"))
    return {each: known.get(each) or _("School %(id)s") % {"id": each} for each in wanted}
