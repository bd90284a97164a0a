"""The access that someone should look at: about to expire, long unused or due for recertification."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Greatest, Lower
from django.db.models.lookups import LessThan

from domains.access import Place, Reach
from domains.models import Domain, Grant, Membership, TeamGrant
from domains.models.revocable import live
from domains.querysets import Chain
from governance.models import Certification, LastUse
from governance.stewardship import risks
from ledger.sql import AnyOf

EXPIRING_WITHIN = timedelta(days=14)
UNUSED_AFTER = CERTIFIED_FOR = timedelta(days=90)
# Of a team's members.
NAMED = 10


@dataclass(frozen=True)
class DomainAccess:
    domain: Place
    members: risks.Headcount
    warnings: list[str]
    certified_at: datetime | None
    due_at: datetime
    is_due: bool


def survey(reach: Reach, domain_ids: list[str]) -> list[DomainAccess]:
    """Those that need a look first, then by name, in a number of queries that does not depend on them."""
    counts, could_share = risks.headcounts(reach, domain_ids), risks.could_share(reach)
    created = Domain.objects.filter(AnyOf("id", domain_ids)).values_list("pk", "created_at")
    certifications = Certification.objects.filter(AnyOf("domain", domain_ids)).values_list("domain")
    certified = dict(certifications.annotate(Max("created_at")))
    found = []
    for pk, created_at in created:
        place, due_at = reach.places[pk], certified.get(pk, created_at) + CERTIFIED_FOR
        warnings = counts[pk].warnings if could_share and not place.archived_at else []
        found.append(
            DomainAccess(place, counts[pk], warnings, certified.get(pk), due_at, due_at <= reach.now)
        )
    return sorted(found, key=lambda each: (not (each.warnings or each.is_due), each.domain.name.casefold()))


def standings(reach: Reach, domain_ids: list[str], *order: str, **only: bool) -> Chain:
    """The live grants, teams' first, each with `last_used`, `expiring` and `unused`.

    A team's was last used by any present member, and has their `team_size` and the first `team_members`.
    """
    uses = LastUse.objects.filter(domain_id=OuterRef("content_object")).order_by("-at").values("at")
    present = _memberships(reach).filter(team=OuterRef(OuterRef("group"))).values("user")
    members = _memberships(reach).filter(team=OuterRef("group"))
    of_teams = TeamGrant.objects.select_related("group").annotate(
        last_used=Subquery(uses.filter(user_id__in=present)[:1]),
        team_members=ArraySubquery(members.order_by("user__username").values("user__username")[:NAMED]),
        team_size=Subquery(members.values("team").annotate(size=Count("pk")).values("size")),
    )
    direct = Grant.objects.select_related("user").annotate(
        last_used=Subquery(uses.filter(user_id=OuterRef("user"))[:1])
    )
    long_ago = reach.now - UNUSED_AFTER

    def judged(grants: QuerySet[Any], name: str) -> QuerySet[Any]:
        found: QuerySet[Any] = grants.filter(live(reach.now), AnyOf("content_object", domain_ids)).annotate(
            expiring=Q(expires_at__lt=reach.now + EXPIRING_WITHIN),
            unused=Q(LessThan(Greatest("last_used", "created_at"), long_ago), created_at__lt=long_ago),
        )
        return (
            found.filter(**only)
            .select_related("permission", "content_object")
            .order_by(*order, Lower(name), "pk")
        )

    return Chain(judged(of_teams, "group__name"), judged(direct, "user__username"))


def fingerprint(reach: Reach, domain_id: str) -> str:
    """Changes with a domain's grants, and with who holds them."""
    here = live(reach.now) & Q(content_object=domain_id)
    of_teams = TeamGrant.objects.filter(here)
    parts = (
        Grant.objects.filter(here).values_list("pk", "permission", "expires_at", "user__is_active"),
        of_teams.values_list("pk", "permission", "expires_at"),
        _memberships(reach).filter(team__in=of_teams.values("group")).values_list("pk"),
    )
    return hashlib.sha256(repr([sorted(part) for part in parts]).encode()).hexdigest()


def _memberships(reach: Reach) -> QuerySet[Membership]:
    return Membership.objects.filter(live(reach.now), user__is_active=True)
