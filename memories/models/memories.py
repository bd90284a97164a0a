import hashlib
import json
import re
from datetime import datetime, timedelta
from functools import partial
from operator import itemgetter
from typing import Any

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.db import models
from django.db.models import Q

from cerebro.errors import Conflict
from domains.models import Domain, Organization, Owned, User
from ledger.fields import IdField, new_id
from memories.facts import Fact, Retirement, facts
from memories.kinds import DERIVED, Kind, is_of
from memories.models.status import TRANSITIONS, Reason, Status
from memories.models.subjects import Subject
from memories.models.types import IMMUTABLE_RULE, WORK_ARC, KnowledgeType


class Sharing(models.TextChoices):
    SHARED = "shared"
    PRIVATE = "private"


class Authority(models.TextChoices):
    """Highest first."""

    POLICY = "policy"
    OFFICIAL = "official"
    TEAM = "team"
    INFORMAL = "informal"

    @property
    def rank(self) -> int:
        return Authority.values.index(self)


class Tier(models.TextChoices):
    """How long ago it occurred."""

    HOT = "hot"
    WARM = "warm"
    COLD = "cold"

    @classmethod
    def at_age(cls, age: timedelta) -> Tier:
        return cls.HOT if age < WARM_FROM else cls.WARM if age < COLD_FROM else cls.COLD

    def condition(self, now: datetime) -> Q:
        hot, cold = Q(occurred_at__gt=now - WARM_FROM), Q(occurred_at__lte=now - COLD_FROM)
        return {Tier.HOT: hot, Tier.WARM: ~hot & ~cold, Tier.COLD: cold}[self]


WARM_FROM, COLD_FROM = timedelta(days=30), timedelta(days=180)
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.S)


def _link(related_name: str) -> Any:
    return models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name=related_name, db_index=False
    )


class Memory(Owned):
    TEXT = ("title", "content", "content_hash", "tags", "metadata", "references", "retirements")
    HISTORY_LOOKUPS = (("organization", "created_at"), ("organization", "ledger_seq"))
    # For erasure. Most versions are in neither.
    HISTORY_INDEXES = (
        models.Index(
            fields=["history_date"], name="version_reasoned", condition=~Q(history_change_reason="")
        ),
        models.Index(fields=["subject"], name="version_about", condition=Q(subject__isnull=False)),
    )

    mid = IdField(primary_key=True, default=partial(new_id, "mid"), editable=False)
    # Every index slows every save, so the keys below share those in `Meta`.
    organization = models.ForeignKey(
        Organization, models.PROTECT, related_name="+", editable=False, db_index=False
    )
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="+", db_index=False)
    knowledge_type = models.ForeignKey(KnowledgeType, models.PROTECT, related_name="+", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    scope = models.CharField(choices=Sharing, default=Sharing.SHARED)
    authority = models.CharField(choices=Authority, default=Authority.OFFICIAL)
    subject = models.ForeignKey(
        Subject, models.PROTECT, null=True, blank=True, related_name="+", db_index=False
    )

    title = models.CharField(max_length=500)
    content = models.TextField()
    content_hash = models.CharField(max_length=64)
    tags = ArrayField(models.CharField(), default=list, blank=True)
    # JSON as text: jsonb would reorder its keys and rewrite its numbers.
    metadata = models.TextField(default="{}")
    references = models.JSONField(default=list, blank=True)
    # A `Retirement` for each statement that ended alone. It is text, since their ids are hashes of text.
    retirements = models.JSONField(default=list, blank=True)

    parent = _link("children")
    supersedes = _link("+")
    # Set while a replacement waits: the version of `supersedes` that it was written against.
    supersedes_version = models.PositiveIntegerField(null=True, blank=True)
    # Set if it replaces only one statement of `supersedes`: where that started, in the version replaced.
    supersedes_offset = models.PositiveIntegerField(null=True, blank=True)
    superseded_by = _link("+")

    occurred_at = models.DateTimeField()
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True, blank=True)

    status = models.CharField(choices=Status, default=Status.APPROVED)
    status_reason = models.CharField(choices=Reason, blank=True)
    # Whether it was retired through `update`, which alone `update` may undo.
    reversible = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    # The version that last changed the title, the content, or which of its statements stand.
    text_version = models.PositiveIntegerField(default=1)

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["organization", "created_at", "mid"], name="memory_latest"),
            models.Index(fields=["domain", "created_at", "mid"], name="memory_latest_in_domain"),
            HashIndex(fields=["content_hash"], name="memory_copies"),
            GinIndex(fields=["tags"], name="memory_tags"),
            models.Index(fields=["domain"], name="memory_rules", condition=Q(knowledge_type=IMMUTABLE_RULE)),
            models.Index(fields=["knowledge_type"], name="memory_of_type"),
            models.Index(fields=["organization", "occurred_at"], name="memory_occurred"),
            # Under row-level security, one index on the kind's expression would not be used.
            *(
                models.Index(
                    fields=["organization", "created_at"],
                    name=f"memory_{kind.lower()}",
                    condition=is_of(kind),
                )
                for kind in Kind.values
                if kind not in DERIVED
            ),
            models.Index(fields=["parent"], name="memory_children", condition=Q(parent__isnull=False)),
            models.Index(fields=["subject"], name="memory_about", condition=Q(subject__isnull=False)),
            models.Index(
                fields=["expires_at"],
                name="memory_expiring",
                condition=Q(expires_at__isnull=False) & ~Q(status=Status.INACTIVE),
            ),
            models.Index(
                fields=["author", "updated_at"],
                name="memory_held_back",
                condition=Q(status=Status.PENDING) | Q(status_reason=Reason.REJECTED),
            ),
            models.Index(
                fields=["organization", "updated_at"], name="memory_changed", condition=Q(version__gt=1)
            ),
        ]
        constraints = [
            models.CheckConstraint(
                name="status_fits_its_reason",
                condition=Q(
                    *(
                        Q(status=status, status_reason__in=[r for r in Reason if r.status == status])
                        for status in Status
                    ),
                    _connector=Q.OR,
                ),
            ),
            models.CheckConstraint(
                name="rules_are_shared",
                condition=Q(scope=Sharing.SHARED)
                | ~(Q(knowledge_type=IMMUTABLE_RULE) | Q(authority=Authority.POLICY)),
            ),
        ]
        triggers = [
            pgtrigger.ReadOnly(
                name="origin_never_changes",
                fields=["organization", "author", "scope", "authority", "created_at"],
            )
        ]

    def __str__(self) -> str:
        return self.title or self.mid

    @staticmethod
    def hash_of(content: str) -> str:
        return hashlib.sha256(content.encode()).hexdigest()

    @property
    def is_rule(self) -> bool:
        """Whether only a person may put it in force."""
        return self.knowledge_type_id == IMMUTABLE_RULE or self.authority == Authority.POLICY

    @property
    def is_arc(self) -> bool:
        return self.knowledge_type_id == WORK_ARC

    @property
    def is_append_only(self) -> bool:
        return self.is_arc and json.loads(self.metadata).get("region") == "pineal"

    @property
    def retired_spans(self) -> list[Retirement]:
        """The retired statements that are in the content, in order."""
        return sorted((each for each in self.retirements if each["end"]), key=itemgetter("start"))

    def retirement_of(self, statement_id: str) -> Retirement | None:
        return next((each for each in self.retirements if each["id"] == statement_id), None)

    @property
    def live_title(self) -> str:
        """What is indexed, screened and cited: a title that repeats a retired statement ends with it."""
        return "[…]" if any(each.get("in_title") for each in self.retirements) else self.title

    @property
    def live_content(self) -> str:
        """What is indexed, screened and quoted: spaces replace retired statements, so offsets hold."""
        if not self.retirements:
            return self.content
        characters = list(self.content)
        for each in self.retirements:
            characters[each["start"] : each["end"]] = " " * (each["end"] - each["start"])
        return "".join(characters)

    def live_spans(self, start: int, end: int) -> list[tuple[int, int]]:
        """What is left of a span without the retired statements."""
        if not self.retirements:
            return [(start, end)]
        cuts = [0, *(at for each in self.retired_spans for at in (each["start"], each["end"])), end]
        between = zip(cuts[::2], cuts[1::2], strict=True)
        found = (_TRIMMED.search(self.content, max(low, start), min(high, end)) for low, high in between)
        return [match.span() for match in found if match]

    def live_text(self, gap: str = "\n") -> str:
        """The content with `gap` where statements were retired."""
        return gap.join(self.content[start:end] for start, end in self.live_spans(0, len(self.content)))

    def statement_replaced(self, old: Memory) -> Fact | None:
        """The one statement of `old` that this was written to replace. Only that version has it for sure."""
        found = () if self.supersedes_offset is None else facts(old.mid, old.content)
        return next((fact for fact in found if fact.start == self.supersedes_offset), None)

    def editable_until(self, organization: Organization) -> datetime:
        return self.created_at + organization.edit_window

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now

    def standing(self, now: datetime) -> Reason:
        """Where it stands at `now`, whether or not its expiry has been recorded."""
        if self.status != Status.INACTIVE and self.has_expired(now):
            return Reason.EXPIRED
        return Reason(self.status_reason)

    def become(self, reason: Reason) -> None:
        present = Reason(self.status_reason)
        if reason == present:
            return
        if not self._state.adding and reason not in TRANSITIONS[present]:
            raise Conflict(
                f"A memory that is {present.label.lower()} cannot become {reason.label.lower()}.",
                code="wrong_status",
                field="status",
            )
        self.status, self.status_reason, self.reversible = reason.status.value, reason.value, False

    def settle(self, now: datetime) -> None:
        """Make a passed expiry part of the row, so that no later change of `expires_at` revives it."""
        self.become(self.standing(now))
        self.reversible = self.reversible and not self.has_expired(now)


class Dispute(models.Model):
    """One direction of an open conflict. Reviews write these, and replies name them in `disputed_by`."""

    pk = models.CompositePrimaryKey("memory", "other")
    organization_id = IdField()
    memory = models.ForeignKey(Memory, models.PROTECT, related_name="disputes", db_index=False)
    other = models.ForeignKey(Memory, models.PROTECT, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"{self.memory_id} disputed by {self.other_id}"
