from functools import partial

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from domains.models import Domain, Owned, User
from ledger.fields import IdField, new_id
from ledger.sql import AnyOf
from memories.models import Memory, Subject


class Targeted(Owned):
    """A record about some memories: those listed, or all of one author, one subject or one domain."""

    mids = ArrayField(models.CharField(), default=list, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    subject = models.ForeignKey(Subject, models.PROTECT, null=True, blank=True, related_name="+")
    domain = models.ForeignKey(Domain, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True

    @property
    def target(self) -> Q:
        """Matches memories and their versions alike."""
        for field in ("author_id", "subject_id", "domain_id"):
            if pk := getattr(self, field):
                return Q(**{field: pk})
        return Q(AnyOf("mid", self.mids))


class Hold(Targeted):
    """Until it is released, no memory that has a version within its target is erased."""

    TEXT = ("case", "reason")

    id = IdField(primary_key=True, default=partial(new_id, "hold"), editable=False)
    case = models.CharField(max_length=200)
    reason = models.TextField()
    placed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    placed_at = models.DateTimeField(default=timezone.now)
    released_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    released_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "legal hold"

    def __str__(self) -> str:
        return self.case


class Erasure(Targeted):
    """A request to erase and, once it is carried out, the certificate."""

    class Origin(models.TextChoices):
        PERSON = "person", "A person"
        RETENTION = "retention", "The retention period"
        OPERATOR = "operator", "The operator"
        JOURNAL = "journal", "The journal, after a restore or an import"

    class Stage(models.TextChoices):
        REQUESTED = "requested", "Waiting for approval"
        DECLINED = "declined", "Declined"
        COMPLETED = "completed", "Erased"

    TEXT = ("reason", "answer")

    id = IdField(primary_key=True, default=partial(new_id, "era"), editable=False)
    origin = models.CharField(choices=Origin, default=Origin.PERSON)
    stage = models.CharField("status", choices=Stage, default=Stage.REQUESTED)
    reason = models.TextField()
    requested_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    decided_at = models.DateTimeField(null=True, blank=True)
    # Why it was declined.
    answer = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["organization", "requested_at"], name="erasure_latest")]

    def __str__(self) -> str:
        return f"Erasure {self.pk[4:12]}"

    @property
    def is_open(self) -> bool:
        return self.stage == self.Stage.REQUESTED


class Tombstone(models.Model):
    """Which erasure took a memory's text."""

    memory = models.OneToOneField(Memory, models.PROTECT, primary_key=True, related_name="+")
    erasure = models.ForeignKey(Erasure, models.PROTECT, related_name="tombstones")
    organization_id = IdField()

    def __str__(self) -> str:
        return f"{self.memory_id} erased by {self.erasure_id}"


class Retention(Owned):
    """How long a domain keeps inactive memories. Without a row, it keeps them for ever."""

    id = IdField(primary_key=True, default=partial(new_id, "ret"), editable=False)
    domain = models.OneToOneField(Domain, models.PROTECT, related_name="+")
    days = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(36_500)]
    )
    # They count as asking for its erasures, or one person could set a day and approve what that proposes.
    set_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name = "retention period"

    def __str__(self) -> str:
        return f"Retention in {self.domain}"
