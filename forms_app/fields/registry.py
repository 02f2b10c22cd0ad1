"""Every field type, by the name that a definition gives it."""

from collections.abc import Mapping

from forms_app.fields.base import Field, FieldType, Spec
from forms_app.fields.types.cascade_and_matrix import CascadeField, MatrixField
from forms_app.fields.types.choices import MultiselectField, RadioField, RankingField, SelectField
from forms_app.fields.types.computed import ComputedNumber
from forms_app.fields.types.contacts import EmailField, IdcardField, PhoneField
from forms_app.fields.types.dates import DateField, DatetimeField, TimeField
from forms_app.fields.types.files import ImageField, SignatureField, UploadField
from forms_app.fields.types.note import NoteField
from forms_app.fields.types.numbers import NumberField, RatingField
from forms_app.fields.types.person import PersonField
from forms_app.fields.types.switch import SwitchField
from forms_app.fields.types.table import TableField
from forms_app.fields.types.text import TextareaField, TextField

_ALL: tuple[FieldType, ...] = (
    TextField,
    TextareaField,
    NumberField,
    DateField,
    DatetimeField,
    TimeField,
    SelectField,
    RadioField,
    MultiselectField,
    SwitchField,
    RatingField,
    RankingField,
    UploadField,
    ImageField,
    SignatureField,
    PhoneField,
    EmailField,
    IdcardField,
    CascadeField,
    MatrixField,
    TableField,
    PersonField,
    ComputedNumber,
    NoteField,
)
FIELD_TYPES: Mapping[str, FieldType] = {field_type.type: field_type for field_type in _ALL}


def build_field(spec: Spec, group_title: str = "") -> Field:
    return FIELD_TYPES[spec["type"]](spec, group_title)
