from functools import partial
from typing import Any, ClassVar, cast

from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone
from guardian.models import BaseObjectPermission, GroupObjectPermissionBase, UserObjectPermissionBase

from domains.models.organizations import Owned
from domains.models.revocable import Revocable
from domains.models.teams import Team
from domains.models.users import User
from ledger.fields import IdField, new_id

GLOBAL = "global"


class Scope(models.TextChoices):
    """What a grant allows. Each includes those before it."""

    READ_ONLY = "read_only", "Read only"
    READ_WRITE = "read_write", "Read and write"
    STEWARD = "steward", "Steward"

    def includes(self, other: Scope) -> bool:
        return _SCOPE_RANK[self] >= _SCOPE_RANK[other]


_SCOPE_RANK = {scope: rank for rank, scope in enumerate(Scope)}


class Domain(Owned):
    TEXT = ("slug", "name", "former_slugs")

    id = IdField(primary_key=True, default=partial(new_id, "dom"), editable=False)
    slug = models.CharField(
        max_length=64,
        validators=[
            RegexValidator(r"\A[a-z0-9_]+\Z", "Use only lower-case letters, digits and underscores.")
        ],
    )
    name = models.CharField(max_length=200)
    former_slugs = ArrayField(models.CharField(), default=list, blank=True, editable=False)
    restricted = models.BooleanField(default=False, help_text="Only stewards add members.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    archived_at = models.DateTimeField(null=True, blank=True, editable=False)

    class Meta:
        permissions = tuple(Scope.choices)
        constraints = [
            # On the bare column the slug would count as a key, and changing it would deadlock with a save.
            models.UniqueConstraint("organization", Upper("slug"), name="domain_slug_unique"),
            models.UniqueConstraint("organization", Upper("name"), name="domain_name_unique"),
        ]

    def __str__(self) -> str:
        return self.name

    def ledger_state(self) -> dict[str, Any]:
        # Replaying access needs to know which domain everyone reads, and the slug is not in the ledger.
        return {**super().ledger_state(), "is_global": self.slug == GLOBAL}


class BaseGrant(Revocable, BaseObjectPermission):
    """One scope on one domain, in guardian's shape. Guardian knows no expiry, so `access` judges it."""

    TEXT = ("purpose",)

    id = IdField(primary_key=True, default=partial(new_id, "grant"), editable=False)
    content_object = models.ForeignKey(Domain, models.PROTECT, verbose_name="domain", db_column="domain_id")
    granted_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    purpose = models.TextField("why", blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.holder}: {self.scope.label.lower()} in {self.content_object}"

    @property
    def holder(self) -> User | Team:
        return self.user if isinstance(self, Grant) else cast(TeamGrant, self).group

    @property
    def scope(self) -> Scope:
        return Scope(self.permission.codename)

    def ledger_state(self) -> dict[str, Any]:
        state = super().ledger_state()
        del state["permission_id"]  # It differs from one store to the next.
        return {"domain_id": state.pop("content_object_id"), "scope": self.scope.value, **state}


class Grant(BaseGrant, UserObjectPermissionBase):
    user = models.ForeignKey(User, models.PROTECT, related_name="grants")

    objects: ClassVar[Any] = models.Manager()  # Guardian's own manager writes grants past the ledger.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "content_object"], name="one_grant")]


class TeamGrant(BaseGrant, GroupObjectPermissionBase):
    group = models.ForeignKey(Team, models.PROTECT, verbose_name="team", related_name="grants")  # type: ignore[assignment]

    objects: ClassVar[Any] = models.Manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "content_object"], name="one_team_grant")]
