"""What a person is told before they fill: whether they can, for whom, and what is left."""

from collections.abc import Sequence
from dataclasses import dataclass

from answers.admission import AlreadyAnswered, require_open
from answers.models import Ledger
from answers.periods import period_of
from answers.scoped import ledgers_of
from answers.seats import answers_left, require_room, seats_left
from answers.standing import answered_now
from answers.subjects import Family, Filler
from formcenter.errors import Refusal
from forms_app.form_settings import FormSettings
from forms_app.lookup import published_forms, require_published, unshadowed
from forms_app.models import Form
from forms_app.schema import Schema, schema_of
from identity.names import names_of
from identity.viewer import Viewer


@dataclass(frozen=True)
class Subject:
    user_id: int
    name: str
    answered: bool


@dataclass(frozen=True)
class Filling:
    form: Form
    schema: Schema
    settings: FormSettings
    state: str
    """`open`, or the reason why the form takes no answer from anyone."""
    refusal: Refusal | None
    """What a submit by this person would meet."""
    subjects: Sequence[Subject]
    can_fill_for_others: bool
    seats_left: dict[str, dict[str, int]]
    answers_left: int | None

    @property
    def answered(self) -> bool:
        return bool(self.subjects) and all(subject.answered for subject in self.subjects)


def filling_of(viewer: Viewer, form: Form) -> Filling:
    require_published(form)
    filler = Filler(viewer, form)
    filler.require_access()
    return _fillings(viewer, [filler])[0]


def todo(viewer: Viewer) -> list[Filling]:
    """Newest form first. More forms take no more queries: it is the page that everyone starts on."""
    forms, family = unshadowed(published_forms(viewer.school_id).order_by("-id")), Family(viewer)
    fillings = _fillings(viewer, [Filler(viewer, form, family) for form in forms])
    return [filling for filling in fillings if filling.subjects or viewer.can_manage]


def _fillings(viewer: Viewer, fillers: Sequence[Filler]) -> list[Filling]:
    ledgers = ledgers_of([filler.form for filler in fillers], viewer.school_id)
    asked = [_asked_about(filler) for filler in fillers]
    everyone = set[int]().union(*asked)
    done = answered_now(ledgers, everyone)
    names = names_of(everyone - {viewer.user_id}) | {viewer.user_id: viewer.profile.name}
    return [
        _filling(filler, ledger, [Subject(each, names[each], (ledger.id, each) in done) for each in people])
        for filler, ledger, people in zip(fillers, ledgers, asked, strict=True)
    ]


def _asked_about(filler: Filler) -> list[int]:
    asked = filler.subjects()
    if not asked and not filler.settings.roster and filler.viewer.can_manage:
        return [filler.viewer.user_id]
    return asked


def _filling(filler: Filler, ledger: Ledger, subjects: Sequence[Subject]) -> Filling:
    settings = filler.settings
    shut = why_shut(ledger)
    all_answered = subjects and all(subject.answered for subject in subjects)
    is_done = settings.once_per and all_answered and not filler.fills_for_anyone
    return Filling(
        form=ledger.form,
        schema=schema_of(ledger.form),
        settings=settings,
        state=shut.reason if shut else "open",
        refusal=AlreadyAnswered(period_of(settings)) if is_done else shut,
        subjects=subjects,
        can_fill_for_others=filler.fills_for_anyone,
        seats_left=seats_left(ledger),
        answers_left=answers_left(ledger),
    )


def why_shut(ledger: Ledger) -> Refusal | None:
    try:
        require_open(ledger.form)
        require_room(ledger)
    except Refusal as refusal:
        return refusal
    return None
