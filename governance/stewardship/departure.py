"""What a person or agent holds, and what their leaving would do to the domains that they are in."""

from dataclasses import dataclass

from arcs.models import AlarmRight
from domains.access import Reach
from domains.models import Grant, Membership, RoleAssignment, TeamGrant, Token, User
from domains.models.revocable import live
from governance.stewardship.risks import Risk, risky_domains


@dataclass(frozen=True)
class Holdings:
    grants: list[Grant]
    memberships: list[Membership]
    roles: list[RoleAssignment]
    tokens: list[Token]
    alarm_rights: list[AlarmRight]


def holdings(reach: Reach, user: User) -> Holdings:
    reach.require_administrator()
    theirs = {"organization": reach.organization_id, "user": user}
    grants = Grant.objects.filter(live(reach.now), **theirs).select_related("content_object", "permission")
    return Holdings(
        list(grants.order_by("content_object__name")),
        list(Membership.objects.filter(live(reach.now), **theirs).select_related("team")),
        list(RoleAssignment.objects.filter(live(reach.now), **theirs).select_related("domain")),
        list(Token.objects.filter(live(reach.now), **theirs)),
        list(AlarmRight.objects.filter(live(reach.now), **theirs).select_related("domain")),
    )


def risks_of_losing(reach: Reach, user: User) -> list[Risk]:
    """The bus-factor warnings that their domains would newly have."""
    teams = Membership.objects.filter(user=user).values("team")
    granted = (Grant.objects.filter(user=user), TeamGrant.objects.filter(group__in=teams))
    theirs = [*{reach.global_id}.union(*(each.values_list("content_object", flat=True) for each in granted))]
    before = {risk.domain.id: risk.warnings for risk in risky_domains(reach, theirs)}
    return [
        Risk(place, new)
        for place, warnings in risky_domains(reach, theirs, without=user.pk)
        if (new := [each for each in warnings if each not in before.get(place.id, ())])
    ]
