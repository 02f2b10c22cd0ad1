from dataclasses import dataclass

from forms_app.models import Form


@dataclass(frozen=True)
class Permit:
    """Proof that an app may read one school's answers to a form.

    Only `access` makes one and `answers` takes it, so the two need not know each other.
    """

    form: Form
    school_id: int
