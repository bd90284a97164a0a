"""All that an arc says is in its memory. These rows hold no text and have no history."""

from hashlib import sha256

from django.db import models

from ledger.fields import IdField
from memories.models import Memory


class ArcStatus(models.TextChoices):
    ACTIVE = "active"
    COMPLETE = "complete"
    STALLED = "stalled"
    ABANDONED = "abandoned"


class Region(models.TextChoices):
    LEFT = "left", "Technical"
    RIGHT = "right", "Creative"
    BRIDGE = "bridge", "Technical and creative"
    AMYGDALA = "amygdala", "Incident"
    PINEAL = "pineal", "Breakthrough"
    RAW = "raw", "Unplaced"


class Focus(models.TextChoices):
    CONSCIOUS = "conscious"
    UNCONSCIOUS = "unconscious"
    DISMISSED = "dismissed"


class Arc(models.Model):
    """What arcs are looked up by, copied from the memory, and what changes without making a version."""

    memory = models.OneToOneField(
        Memory, models.DO_NOTHING, primary_key=True, related_name="arc", db_constraint=False
    )
    organization_id = IdField()
    # A digest of the cluster_id. It outlasts an erasure, so that the arc is not extracted again.
    key = models.CharField(max_length=64)
    status = models.CharField(choices=ArcStatus)
    region = models.CharField(choices=Region)
    started_at = models.DateTimeField()

    # When its heat was 10, or would have been. All arcs cool at one rate, so this orders them at any time.
    peak_at = models.DateTimeField()
    # For each recent day on which the heat was changed: when, and `peak_at` then, as timestamps.
    trail = models.JSONField(default=list)
    read_at = models.DateTimeField(null=True)
    focus = models.CharField(choices=Focus, blank=True)
    # When it leaves the board, unless it is read before.
    focus_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["organization_id", "key"], name="arc_by_cluster_id"),
            models.Index(fields=["organization_id", "started_at", "memory"], name="arc_latest"),
            models.Index(fields=["organization_id", "peak_at"], name="arc_hottest"),
            models.Index(fields=["organization_id", "focus_until"], name="arc_in_focus"),
        ]

    def __str__(self) -> str:
        return str(self.memory)

    @staticmethod
    def key_of(organization_id: str, cluster_id: str) -> str:
        return sha256(f"{organization_id} {cluster_id}".encode()).hexdigest()
