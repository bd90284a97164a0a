"""The access that someone should look at: about to expire, long unused or due for recertification."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Max

from domains.access import Place, Reach
from domains.models import Domain, Grant, TeamGrant, User
from governance.models import Certification, LastUse
from governance.stewardship import risks
from governance.stewardship.roster import Reader, Roster

EXPIRING_WITHIN = timedelta(days=14)
UNUSED_AFTER = CERTIFIED_FOR = timedelta(days=90)


@dataclass(frozen=True)
class Standing:
    """A live grant, and how it is doing."""

    grant: Grant | TeamGrant
    team_members: list[User]
    # By its holder, or by any present member of the team.
    last_used: datetime | None
    expiring: bool
    unused: bool


@dataclass(frozen=True)
class DomainAccess:
    domain: Place
    readers: list[Reader]
    grants: list[Standing]
    warnings: list[str]
    certified_at: datetime | None
    due_at: datetime
    is_due: bool

    @property
    def people(self) -> int:
        return sum(not reader.user.is_agent for reader in self.readers)

    @property
    def agents(self) -> int:
        return len(self.readers) - self.people

    @property
    def fingerprint(self) -> str:
        """Changes with the grants, and with who holds them through a team."""
        grants = [(each.grant.pk, each.grant.scope, each.grant.expires_at) for each in self.grants]
        holders = [(reader.user.pk, reader.scope) for reader in self.readers if reader.scope]
        return hashlib.sha256(repr([grants, holders]).encode()).hexdigest()


def survey(reach: Reach, domain_ids: Iterable[str]) -> list[DomainAccess]:
    """These domains by name, in a number of queries that does not depend on them."""
    ids = [pk for pk in domain_ids if pk in reach.places]
    roster = Roster(reach, ids)
    used = {use.pk: use.at for use in LastUse.objects.filter(domain_id__in=ids)}
    created = dict(Domain.objects.filter(pk__in=ids).values_list("pk", "created_at"))
    certifications = Certification.objects.filter(domain__in=ids).values_list("domain")
    certified = dict(certifications.annotate(Max("created_at")))

    def standing(grant: Grant | TeamGrant) -> Standing:
        team = [] if isinstance(grant, Grant) else roster.members(grant.group_id)
        user_ids = [each.pk for each in team] or [grant.holder.pk]
        uses = (used.get((grant.content_object_id, pk)) for pk in user_ids)
        last_used = max(filter(None, uses), default=None)
        expiring = grant.expires_at is not None and grant.expires_at < reach.now + EXPIRING_WITHIN
        unused = max(last_used or grant.created_at, grant.created_at) < reach.now - UNUSED_AFTER
        return Standing(grant, team, last_used, expiring, unused)

    found = []
    for place in sorted((reach.places[pk] for pk in ids), key=lambda place: place.name.casefold()):
        readers = list(roster.readers(place.id).values())
        grants = sorted(map(standing, roster.grants[place.id]), key=lambda s: str(s.grant.holder).casefold())
        due_at = certified.get(place.id, created[place.id]) + CERTIFIED_FOR
        warnings = [] if place.archived_at else risks.warnings(roster, readers)
        found.append(
            DomainAccess(
                place, readers, grants, warnings, certified.get(place.id), due_at, due_at <= reach.now
            )
        )
    return found
