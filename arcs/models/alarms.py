"""Alarms stand outside the ledger, so that they work in a frozen store. Their arcs put them on record."""

from datetime import datetime, timedelta
from functools import partial

from django.db import models
from django.db.models import Q
from django.utils import timezone

from domains.models import Domain, Organization, User
from domains.models.revocable import Revocable
from ledger.fields import IdField, new_id
from memories.models import Memory

QUIET, OVERDUE = timedelta(minutes=15), timedelta(hours=24)
ACTIVE = Q(resolved_at=None)
UNRECORDED = Q(arc_seq__lt=models.F("seq"))


class Severity(models.TextChoices):
    ALERT = "alert"
    URGENT = "urgent"
    NUCLEAR = "nuclear"

    @property
    def rank(self) -> int:
        return list(Severity).index(self)

    def shifted(self, steps: int) -> Severity:
        return list(Severity)[min(max(self.rank + steps, 0), Severity.NUCLEAR.rank)]


class Alarm(models.Model):
    """An emergency in one domain. Everyone reads `global`, so an alarm there is the organization's."""

    class Origin(models.TextChoices):
        PERSON = "person", "a person"
        AGENT = "agent", "an agent"
        MONITORING = "monitoring", "monitoring"
        CEREBRO = "cerebro", "Cerebro"

    # What erasure blanks.
    TEXT = ("title", "detail", "signal")
    # Whether it gives its reader orders. `access.heard` works that out for each.
    binds = True

    id = IdField(primary_key=True, default=partial(new_id, "alarm"), editable=False)
    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+")
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="+")
    title = models.CharField(max_length=200)
    detail = models.CharField(max_length=500, blank=True)
    # Names what a machine reports again and again. An alarm that has one sinks when the reports stop.
    signal = models.CharField(max_length=200, blank=True)
    raised_as = models.CharField(choices=Severity)
    # As of its last event. `severity_at` does not wait for the worker.
    severity = models.CharField(choices=Severity)
    # It has been nuclear, and no person has acknowledged it. Quiet alone releases no agent.
    halts = models.BooleanField(default=False)
    origin = models.CharField(choices=Origin)
    raised_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    raised_at = models.DateTimeField()
    count = models.PositiveBigIntegerField(default=1)
    last_raised_at = models.DateTimeField()
    escalated = models.BooleanField(default=False)
    acknowledged_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    resolved_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    resolved_at = models.DateTimeField(null=True, blank=True)
    arc = models.ForeignKey(Memory, models.SET_NULL, null=True, blank=True, related_name="+")
    # The numbers of its last event, and of the last that its arc tells of.
    seq = models.BigIntegerField()
    arc_seq = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["organization", "domain"], condition=ACTIVE, name="active_alarms"),
            models.Index(fields=["organization", "-raised_at", "-id"], name="alarms_by_time"),
            models.Index(fields=["organization"], condition=UNRECORDED, name="alarms_to_record"),
        ]

    def __str__(self) -> str:
        return self.title or "(erased)"

    def is_overdue(self, now: datetime) -> bool:
        return now - self.raised_at >= OVERDUE

    def severity_at(self, now: datetime) -> Severity:
        if self.resolved_at:
            return Severity(self.severity)
        quiet = max((now - self.last_raised_at) // QUIET, 0) if self.signal else 0
        return Severity(self.raised_as).shifted(-quiet).shifted(self.is_overdue(now))

    def halts_at(self, now: datetime) -> bool:
        if self.resolved_at or self.acknowledged_by_id:
            return False
        return self.halts or self.severity_at(now) == Severity.NUCLEAR


class AlarmEvent(models.Model):
    """One step in an alarm's life. An organization's are numbered in the order in which they commit."""

    class Kind(models.TextChoices):
        RAISED = "raised"
        WORSENED = "worsened", "Raised again"
        DOWNGRADED = "downgraded"
        ESCALATED = "escalated"
        ACKNOWLEDGED = "acknowledged"
        RESOLVED = "resolved"

    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+", db_index=False)
    seq = models.BigIntegerField()
    alarm = models.ForeignKey(Alarm, models.PROTECT, related_name="events")
    kind = models.CharField(choices=Kind)
    severity = models.CharField(choices=Severity)
    at = models.DateTimeField()
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "seq"], name="alarm_event_order")]

    def __str__(self) -> str:
        return f"{self.seq}: {self.kind}"


class AlarmDelivery(models.Model):
    """How far one destination has been told of an organization's events. Its address is not stored."""

    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+", db_index=False)
    destination = models.CharField()
    seq = models.BigIntegerField(default=0)
    not_before = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "destination"], name="one_delivery")]

    def __str__(self) -> str:
        return f"{self.destination} at {self.seq}"


class AlarmRight(Revocable):
    """Lets someone who is no steward raise alarms in a domain, for as long as they can read it."""

    id = IdField(primary_key=True, default=partial(new_id, "alr"), editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", verbose_name="who")
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="+")

    class Meta:
        verbose_name = "right to raise alarms"
        verbose_name_plural = "rights to raise alarms"
        constraints = [models.UniqueConstraint(fields=["user", "domain"], name="one_alarm_right")]

    def __str__(self) -> str:
        return f"{self.user}: raises alarms in {self.domain}"
