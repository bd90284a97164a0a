from functools import partial

from django.db import models
from django.db.models.functions import Upper

from domains.models.organizations import Owned
from domains.models.revocable import Revocable
from domains.models.users import User
from ledger.fields import IdField, new_id


class Team(Owned):
    TEXT = ("name",)

    id = IdField(primary_key=True, default=partial(new_id, "team"), editable=False)
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint("organization", Upper("name"), name="team_name_unique")]

    def __str__(self) -> str:
        return self.name


class Membership(Revocable):
    id = IdField(primary_key=True, default=partial(new_id, "mem"), editable=False)
    team = models.ForeignKey(Team, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"
