from functools import partial

from django.db import models
from django.utils import timezone

from domains.models import Owned
from ledger.fields import IdField, new_id


class Subtree(models.Model):
    """The hash of a large, complete part of a ledger's Merkle tree. Derived: it saves reading the entries."""

    pk = models.CompositePrimaryKey("organization_id", "start", "stop")
    organization_id = IdField()
    start = models.BigIntegerField()
    stop = models.BigIntegerField()
    digest = models.BinaryField()

    def __str__(self) -> str:
        return f"Entries {self.start + 1} to {self.stop}"


class Checkup(models.Model):
    """What the doctor last found in one organization."""

    organization_id = IdField(primary_key=True)
    at = models.DateTimeField()
    entries = models.BigIntegerField()
    versions = models.BigIntegerField()
    checkpoints = models.IntegerField()
    finding_count = models.IntegerField()
    # The messages of the first few findings, and of what is worth knowing but freezes nothing.
    findings = models.JSONField()
    remarks = models.JSONField()

    def __str__(self) -> str:
        return f"Check of {self.organization_id}"


class Repair(Owned):
    """The permanent record that the store was found tampered with, and that a person let it go on."""

    TEXT = ("explanation",)

    id = IdField(primary_key=True, default=partial(new_id, "repair"), editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    explanation = models.TextField()
    finding_count = models.IntegerField()
    findings = models.JSONField()
    # The SHA-256 of the signed break record in the evidence folder, which lists every finding.
    record = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Repair of {self.created_at:%Y-%m-%d}"
