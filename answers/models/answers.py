from uuid import uuid4

from django.db import models
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from formcenter.columns import DocumentField, ExactCharField, ExactTextField
from formcenter.errors import NotFound
from forms_app.fields.search_terms import TERM_LENGTH
from forms_app.models import Form
from forms_app.schema.steps import STEP_NAME_LENGTH
from identity.models import Person
from identity.models.classes import CLASS_NAME_LENGTH

CLASS, GRADE = "$subjectClass", "$subjectGrade"
CLASS_COLUMNS = {CLASS: "subject_class", GRADE: "subject_grade"}
TARGET, TARGET_SUBJECT = "$target", "$targetSubject"
STATE, STEP, WAITING_FOR, WAITING_SINCE = "$reviewState", "$step", "$waitingFor", "$waitingSince"
REVIEW_KEYS = (STATE, STEP, WAITING_FOR, WAITING_SINCE)
SCHOOL = "$school"
NO_STEPS = "none"
"""In place of a `ReviewState` in filters and counts: the answer was sent without steps."""
MARKS, POINTS = "$marks", "$points"
QUIZ_KEYS = (MARKS, POINTS)
"""Keys of the index that no field has: which questions an answer got right, and the sum of its scores."""
UNIQUE = "$unique"
"""Another such key, for the value that may not repeat."""


class AnswerNotFound(NotFound):
    def __init__(self) -> None:
        super().__init__("answer_not_found", gettext("The answer does not exist or was deleted"))


class Status(models.TextChoices):
    PENDING = "pending", pgettext_lazy("answer status", "Pending")
    PROCESSING = "processing", pgettext_lazy("answer status", "Processing")
    DONE = "done", pgettext_lazy("answer status", "Done")
    REJECTED = "rejected", pgettext_lazy("answer status", "Rejected")


UNDECIDED = (Status.PENDING, Status.PROCESSING)


class ReviewState(models.TextChoices):
    WAITING = "waiting", pgettext_lazy("request", "Waiting")
    RETURNED = "returned", pgettext_lazy("request", "Returned")
    APPROVED = "approved", pgettext_lazy("request", "Approved")
    REJECTED = "rejected", pgettext_lazy("request", "Rejected")


STATE_CHOICES = (*ReviewState.choices, (NO_STEPS, pgettext_lazy("request", "Without steps")))


class Decision(models.TextChoices):
    APPROVE = "approve", pgettext_lazy("decision", "Approved")
    RETURN = "return", pgettext_lazy("decision", "Returned")
    REJECT = "reject", pgettext_lazy("decision", "Rejected")
    REASSIGN = "reassign", pgettext_lazy("decision", "Reassigned")


class EventType(models.TextChoices):
    SUBMITTED = "answer.submitted", _("Answer submitted")
    EDITED = "answer.edited", _("Answer edited")
    STATUS_CHANGED = "answer.status_changed", _("Status changed")
    DELETED = "answer.deleted", _("Answer deleted")
    RESTORED = "answer.restored", _("Answer restored")


class Ledger(models.Model):
    """One school's answers to one form. Every write to them locks this row first."""

    form = models.ForeignKey(Form, models.PROTECT, related_name="+", db_index=False)
    school_id = models.BigIntegerField()
    last_position = models.PositiveBigIntegerField(default=0)
    last_seq = models.PositiveBigIntegerField(default=0)
    active = models.PositiveBigIntegerField(default=0)
    """How many answers are neither deleted nor rejected."""
    seats_taken = DocumentField(default=dict)
    """By field and option, for every field that has ever had a quota."""
    unindexed = DocumentField(default=dict)
    """For each field in the index, how many of the oldest answers still lack their entries."""
    indexed_version = models.PositiveIntegerField(default=0)
    """The last version whose searchable fields are all complete."""
    erasures = models.PositiveIntegerField(default=0)
    """Incremented by every erasure, which invalidates the cached statistics."""
    held = models.PositiveIntegerField(default=0)
    """How many anonymous answers wait to be released. They already hold their seats."""
    held_on = models.DateField(null=True)
    """The day on which the held answers were submitted."""
    has_steps = models.BooleanField(default=False)
    """Whether any of its answers was sent with steps."""
    unique_by = ExactCharField(max_length=64, blank=True, default="")
    """The field whose values the index holds under `UNIQUE`."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["form", "school_id"], name="one_ledger_per_school")]

    def __str__(self) -> str:
        return f"{self.form} in school {self.school_id}"

    def can_search(self, key: str) -> bool:
        return not self.unindexed.get(key, self.last_position)


class Answer(models.Model):
    """Within a ledger, ids rise in commit order, so a keyset cursor never skips a late commit."""

    uuid = models.UUIDField(unique=True, default=uuid4, editable=False)
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    position = models.PositiveBigIntegerField()
    number = ExactCharField(max_length=80)
    version = models.PositiveIntegerField()
    revision = models.PositiveIntegerField(default=1)
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    deleted = models.BooleanField(null=True, default=False)
    """Null once erased, so queries for live answers and for the bin skip it without another condition."""
    withdrawn = models.BooleanField(default=False)
    """Its submitter withdrew it, so it cannot be restored."""
    submitter = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    subject = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    subject_class = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True)
    """The class's name at the time of the submit. The grade is stored in the same way."""
    subject_grade = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True)
    target = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+", db_index=False)
    """The teacher whom it rates, under `oncePer: teacher`."""
    target_subject = ExactCharField(max_length=CLASS_NAME_LENGTH, blank=True, default="")
    """What they taught the subject's class at the time of the submit."""
    submitted_at = models.DateTimeField()
    submitted_on = models.DateField()
    """The local day, so that no query needs MySQL's time zone tables."""
    request_key = ExactCharField(max_length=64, null=True, unique=True)
    request_digest = models.CharField(max_length=64, blank=True)
    remark = models.TextField(blank=True)
    values = DocumentField()
    known = DocumentField(null=True)
    """What the school knew of the subject at the submit, as far as the form used it."""
    review = DocumentField(null=True)
    """An `answers.models.review.Route`, or null without steps. The next columns repeat it for filters."""
    review_state = models.CharField(max_length=16, choices=ReviewState, blank=True, default="")
    step_name = ExactCharField(max_length=STEP_NAME_LENGTH, blank=True, default="")
    waiting_since = models.DateTimeField(null=True)
    """Since when it has been with its approvers, or back with its submitter."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "position"], name="each_position_once")]
        # Both databases end every index with the id, so each of these yields submission order.
        indexes = [
            models.Index(fields=["ledger", "deleted"], name="answer_by_ledger"),
            models.Index(fields=["ledger", "deleted", "status"], name="answer_by_status"),
            models.Index(fields=["ledger", "deleted", "submitted_on"], name="answer_by_day"),
            models.Index(fields=["ledger", "deleted", "subject_class"], name="answer_by_class"),
            models.Index(fields=["ledger", "deleted", "subject_grade"], name="answer_by_grade"),
            models.Index(fields=["submitter", "ledger", "deleted"], name="answer_by_submitter"),
            models.Index(fields=["subject", "ledger", "deleted"], name="answer_by_subject"),
            models.Index(fields=["target", "ledger", "deleted"], name="answer_by_target"),
        ]

    def __str__(self) -> str:
        return self.number

    @property
    def erased(self) -> bool:
        return self.deleted is None


class AnswerEvent(models.Model):
    """One change of an answer: a line of its history, and of its ledger's feed."""

    uuid = models.UUIDField(default=uuid4, editable=False)
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    seq = models.PositiveBigIntegerField()
    type = models.CharField(max_length=32, choices=EventType)
    time = models.DateTimeField()
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="+")
    operator = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")
    before = DocumentField(null=True)
    after = DocumentField(null=True)
    remark = models.TextField(blank=True)
    decision = models.CharField(max_length=16, choices=Decision, blank=True, default="")
    step = models.PositiveSmallIntegerField(null=True)
    """At which the decision was made; null if the answer had been approved."""
    assignee = models.ForeignKey(Person, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "seq"], name="each_seq_once")]

    def __str__(self) -> str:
        return f"{self.seq} {self.type}"


class IndexEntry(models.Model):
    """One value of one searchable field of one answer; see `forms_app.fields.search_terms.Term`."""

    pk = models.CompositePrimaryKey("ledger", "deleted", "field", "term", "answer")
    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    deleted = models.BooleanField()
    field = ExactCharField(max_length=64)
    term = ExactCharField(max_length=TERM_LENGTH)
    answer = models.ForeignKey(Answer, models.PROTECT, related_name="+", db_index=False)
    tail = ExactTextField(blank=True)
    verbatim = ExactTextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["answer", "field", "term"], name="entry_by_answer")]

    def __str__(self) -> str:
        return self.field


class Tally(models.Model):
    """How many of a ledger's older live answers have each value of one field."""

    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    key = ExactCharField(max_length=80)
    """A field's key or a column's, such as `$status`; or one of them crossed with the class."""
    through = models.PositiveBigIntegerField(default=0)
    """The last position that is counted."""
    counts = DocumentField(null=True, default=dict)
    """By index term. Null once there are too many terms to store."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "key"], name="one_tally_per_key")]

    def __str__(self) -> str:
        return self.key


class TallyBlock(models.Model):
    """Which answers a tally counts under each term, within one block of positions."""

    tally = models.ForeignKey(Tally, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    sizes = DocumentField(default=dict)
    """By index term, in their order in `bitmaps`: how many bytes are that term's."""
    bitmaps = models.BinaryField()
    """Roaring bitmaps of positions, in their portable format."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tally", "number"], name="each_block_once")]

    def __str__(self) -> str:
        return f"{self.number} of {self.tally_id}"


class TargetTotals(models.Model):
    """What a teacher has been shown of the answers that rate them. It only grows, by whole groups."""

    ledger = models.ForeignKey(Ledger, models.PROTECT, related_name="+", db_index=False)
    target = models.ForeignKey(Person, models.PROTECT, related_name="+")
    through = models.PositiveBigIntegerField(default=0)
    """The last position that is counted."""
    answers = models.PositiveIntegerField(default=0)
    counts = DocumentField(default=dict)
    """By field and index term."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ledger", "target"], name="one_total_per_target")]

    def __str__(self) -> str:
        return f"{self.target_id} in {self.ledger_id}"
