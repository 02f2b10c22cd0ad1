"""People and schools of the built-in directory."""

import factory

from identity.models import Membership, MembershipRole, Person, School


class SchoolFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = School

    name = factory.Sequence(lambda n: f"示例学校{n}")


class PersonFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Person

    username = factory.Sequence(lambda n: f"person{n}")
    name = factory.Sequence(lambda n: f"示例人{n}")


class MembershipFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Membership
        skip_postgeneration_save = True

    school = factory.SubFactory(SchoolFactory)
    person = factory.SubFactory(PersonFactory)

    @factory.post_generation
    def roles(self, create, roles):
        MembershipRole.objects.bulk_create(MembershipRole(membership=self, role=role) for role in roles or ())


def field(key, kind="text", **settings):
    return {"key": key, "type": kind, "label": key} | settings


def options(*values):
    return [{"value": value, "label": f"选项{value}"} for value in values]


def groups(*fields):
    return [{"key": "main", "title": "内容", "fields": list(fields)}]
