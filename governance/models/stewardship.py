from functools import partial

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from domains.models import Domain, Organization, Owned, User
from ledger.fields import IdField, new_id


class Reorganization(models.Model):
    """The work order for splitting, merging or archiving a domain. The ledger records what it did."""

    class Kind(models.TextChoices):
        SPLIT = "split"
        MERGE = "merge"
        ARCHIVE = "archive"

    class Stage(models.TextChoices):
        DRAFT = "draft"
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    id = IdField(primary_key=True, default=partial(new_id, "reorg"), editable=False)
    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+", editable=False)
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(choices=Kind)
    stage = models.CharField(choices=Stage, default=Stage.DRAFT)
    source = models.ForeignKey(Domain, models.PROTECT, related_name="+")
    # A split has one once it is done.
    target = models.ForeignKey(Domain, models.PROTECT, null=True, blank=True, related_name="+")

    # The memories to split off, and the domain to make for them.
    mids = ArrayField(models.CharField(), default=list, blank=True)
    slug = models.CharField(blank=True)
    name = models.CharField(blank=True)
    restricted = models.BooleanField(default=True)
    # The scope that each person, agent or team, by id, is to have in the target.
    members = models.JSONField(default=dict, blank=True)
    reason = models.TextField(blank=True)

    # Of the preview that was confirmed.
    fingerprint = models.CharField(blank=True)
    memory_count = models.PositiveIntegerField(default=0)
    failure = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.source}"


class Certification(Owned):
    """A steward's word that these grants, and no others, were right for the domain."""

    id = IdField(primary_key=True, default=partial(new_id, "cert"), editable=False)
    domain = models.ForeignKey(Domain, models.PROTECT, related_name="+")
    certified_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    grant_ids = ArrayField(models.CharField(), default=list, blank=True)

    def __str__(self) -> str:
        return f"Access to {self.domain} on {self.created_at:%Y-%m-%d}"


class LastUse(models.Model):
    """When someone last read or wrote in a domain. Derived from the access log and the ledger."""

    pk = models.CompositePrimaryKey("domain_id", "user_id")
    organization_id = IdField()
    domain_id = IdField()
    user_id = IdField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.user_id} in {self.domain_id}"
