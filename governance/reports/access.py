"""Which domains a person may report on. What they see of each memory is still `memories.access`'s to say."""

from dataclasses import replace
from typing import NamedTuple

from cerebro.errors import Forbidden
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import Role, RoleAssignment
from domains.models.revocable import live


class Remit(NamedTuple):
    domain_ids: list[str]
    # Whether it takes in what belongs to no single domain.
    is_whole: bool


class Audience(NamedTuple):
    """Who may make a report besides auditors, compliance and the operator."""

    stewards: bool = True
    administrators: bool = False

    @property
    def roles(self) -> set[Role]:
        return {Role.AUDITOR, Role.COMPLIANCE, *[Role.ADMINISTRATOR] * self.administrators}

    def includes(self, reach: Reach) -> bool:
        stewards = self.stewards and reach.governed_ids
        return bool(reach.roles & self.roles or stewards or reach.actor.is_operator)

    def remit(self, reach: Reach) -> Remit:
        if not self.includes(reach):
            others = ", stewards" * self.stewards + ", administrators" * self.administrators
            raise Forbidden(f"This report is for auditors{others} and compliance. Ask one of them.")
        held = RoleAssignment.objects.filter(live(reach.now), user=reach.user_id, role__in=self.roles)
        domain_ids = set(held.values_list("domain", flat=True))
        if None in domain_ids or reach.actor.is_operator:
            return Remit(list(reach.places), is_whole=True)
        domain_ids.update(reach.governed_ids if self.stewards else ())
        return Remit([pk for pk in reach.places if pk in domain_ids], is_whole=False)


def reporting_reach(actor: Actor) -> Reach:
    """The operator can export every shared memory, and so can report on them too."""
    reach = reach_of(actor.with_roles())
    everywhere = list(reach.places)
    return replace(reach, readable_ids=everywhere, governed_ids=everywhere) if actor.is_operator else reach
