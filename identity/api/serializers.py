from rest_framework import serializers

from formcenter.api.serializers import Boolean, Integer, Serializer, Text
from identity.models.people import NAME_LENGTH
from identity.models.roles import Module


class SchoolSerializer(Serializer):
    id = Integer()
    name = Text()


class MemberSerializer(Serializer):
    user_id = Integer()
    name = Text()
    number = Text(allow_null=True)
    class_name = Text(allow_null=True)


class MeSerializer(Serializer):
    user_id = Integer()
    name = Text()
    sch_id = Integer()
    schools = SchoolSerializer(many=True)
    role_ids = serializers.ListField(child=Integer())
    super_admin = Boolean()
    modules = serializers.ListField(child=serializers.ChoiceField(Module.values))
    can_manage = Boolean()
    children = MemberSerializer(many=True)
    has_password = Boolean(help_text="Whether `/password` changes this person's password.")


class SchoolChoiceSerializer(Serializer):
    sch_id = Integer()


class PeopleQuerySerializer(Serializer):
    keyword = Text(
        default="",
        allow_blank=True,
        trim_whitespace=True,
        max_length=NAME_LENGTH,
        help_text="Part of a name, or the start of a number that the caller is shown.",
    )
    staff = Boolean(default=False, help_text="Search only the school's staff.")
    user_ids = serializers.ListField(
        child=Integer(),
        default=list,
        max_length=200,
        help_text="These people, in place of a search.",
    )


class PeopleSerializer(Serializer):
    items = MemberSerializer(many=True)
