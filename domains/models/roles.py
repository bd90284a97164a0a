from functools import partial

from django.db import models

from domains.models.domains import Domain
from domains.models.revocable import Revocable
from domains.models.users import User
from ledger.fields import IdField, new_id


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    COMPLIANCE = "compliance"
    AUDITOR = "auditor"


class RoleAssignment(Revocable):
    id = IdField(primary_key=True, default=partial(new_id, "role"), editable=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="role_assignments")
    role = models.CharField(choices=Role)
    domain = models.ForeignKey(
        Domain,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Confines an auditor to this domain. Give the role once for each domain.",
    )

    class Meta:
        verbose_name = "role"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(domain=None) | models.Q(role=Role.AUDITOR),
                name="only_auditors_are_confined",
            )
        ]

    def __str__(self) -> str:
        return f"{self.user}: {self.role}"
