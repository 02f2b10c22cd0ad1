from rest_framework.serializers import IntegerField

from formcenter.api.serializers import Boolean, HexId, Integer, Serializer, Text
from identity.selectors.registered_apps import APP_KEY_LENGTH


class FormQuerySerializer(Serializer):
    form_uuid = HexId()


class OwnerChangeSerializer(Serializer):
    owner_app_key = Text(max_length=APP_KEY_LENGTH)


class OwnerSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    form_school_id = IntegerField()
    owner_app_key = Text(source="app_key")


class GrantKeySerializer(Serializer):
    form_uuid = HexId()
    consumer_school_id = Integer(min_value=1, source="school_id")
    consumer_app_key = Text(max_length=APP_KEY_LENGTH, source="app_key")


class GrantChangeSerializer(GrantKeySerializer):
    read_allowed = Boolean(default=False)
    subscribe_allowed = Boolean(default=False)


class GrantSerializer(GrantKeySerializer):
    form_uuid = HexId(source="form.uuid")
    read_allowed = Boolean()
    subscribe_allowed = Boolean()
    enabled = Boolean()
    grant_version = IntegerField(source="version")
