"""Who can read a domain, and why: `reach_of`, seen from the domain's side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from domains.access import Reach, colleagues
from domains.models import Grant, Membership, Role, RoleAssignment, Scope, Team, TeamGrant, User
from domains.models.revocable import live
from ledger.sql import AnyOf


class Holding(NamedTuple):
    """A grant, present or planned. Thousands of model instances would take most of a preview's time."""

    holder: User | Team
    scope: Scope
    expires_at: datetime | None


class Way(NamedTuple):
    """One reason why someone can read a domain."""

    why: str
    # None for a role, which is no grant.
    scope: Scope | None
    expires_at: datetime | None = None
    role: Role | None = None

    @property
    def governs(self) -> bool:
        return self.scope == Scope.STEWARD or self.role == Role.COMPLIANCE


@dataclass(frozen=True)
class Reader:
    user: User
    ways: list[Way] = field(default_factory=list)

    @cached_property
    def scope(self) -> Scope | None:
        held = {way.scope for way in self.ways}
        return next((scope for scope in reversed(Scope) if scope in held), None)

    @property
    def stewards(self) -> bool:
        return not self.user.is_agent and self.scope == Scope.STEWARD

    @cached_property
    def governs(self) -> bool:
        return not self.user.is_agent and any(way.governs for way in self.ways)

    @property
    def why(self) -> str:
        return ", ".join(way.why for way in self.ways)


def readers_of(reach: Reach, domain_ids: list[str], *, governing: bool = False) -> QuerySet[User]:
    """Who can read any of these domains or, if `governing`, decide in it as a person."""
    users = colleagues(reach).filter(is_active=True).order_by(Lower("username"))
    granted = live(reach.now) & Q(AnyOf("content_object", domain_ids))
    roles = _roles(reach).filter(Q(domain=None) | Q(AnyOf("domain", domain_ids)))
    if governing:
        users, roles = users.filter(is_agent=False), roles.filter(role=Role.COMPLIANCE)
        granted &= Q(permission__codename=Scope.STEWARD)
    elif reach.global_id in domain_ids:
        return users
    teams = TeamGrant.objects.filter(granted).values("group")
    ways = (Grant.objects.filter(granted), Membership.objects.filter(live(reach.now), team__in=teams), roles)
    first, *others = (way.values("user") for way in ways)
    return users.filter(pk__in=first.union(*others, all=True))


def _roles(reach: Reach) -> QuerySet[RoleAssignment]:
    held = RoleAssignment.objects.filter(live(reach.now), organization=reach.organization_id)
    return held.exclude(role=Role.ADMINISTRATOR)


class Roster:
    """The live rights of some users, and of all teams, on some domains."""

    def __init__(self, reach: Reach, domain_ids: list[str], users: Iterable[User]) -> None:
        self.global_id = reach.global_id
        self.users = {user.pk: user for user in users}
        theirs, now = AnyOf("user", list(self.users)), live(reach.now)
        self.roles = list(_roles(reach).filter(theirs).order_by("role"))
        self.teams: dict[str, list[tuple[str, datetime | None]]] = defaultdict(list)
        memberships = Membership.objects.filter(now, theirs).values_list("team", "user", "expires_at")
        for team_id, user_id, expires_at in memberships:
            self.teams[team_id].append((user_id, expires_at))
        here = now & Q(AnyOf("content_object", domain_ids))
        self.grants: dict[str, list[Holding]] = {pk: [] for pk in domain_ids}
        direct = Grant.objects.filter(here, theirs).order_by("pk")
        columns = ("content_object", "user", "permission__codename", "expires_at")
        for domain_id, user_id, scope, expires_at in direct.values_list(*columns):
            self.grants[domain_id].append(Holding(self.users[user_id], Scope(scope), expires_at))
        for grant in TeamGrant.objects.filter(here).select_related("group", "permission").order_by("pk"):
            self.grants[grant.content_object_id].append(Holding(grant.group, grant.scope, grant.expires_at))

    def readers(self, domain_id: str, grants: Iterable[Holding] | None = None) -> dict[str, Reader]:
        """By user id, in order of name. With `grants`, who would read if those were the domain's."""
        readers: dict[str, Reader] = {}
        for user_id, way in self._ways(domain_id, self.grants[domain_id] if grants is None else grants):
            if user := self.users.get(user_id):
                readers.setdefault(user_id, Reader(user)).ways.append(way)
        return dict(sorted(readers.items(), key=lambda item: item[1].user.username.casefold()))

    def _ways(self, domain_id: str, grants: Iterable[Holding]) -> Iterator[tuple[str, Way]]:
        for holder, scope, expires_at in grants:
            if isinstance(holder, User):
                yield holder.pk, Way("own grant", scope, expires_at)
            else:
                for user_id, leaves_at in self.teams[holder.pk]:
                    yield user_id, Way(f"team {holder}", scope, earliest(expires_at, leaves_at))
        if domain_id == self.global_id:
            for user_id in self.users:
                yield user_id, Way("every member", Scope.READ_ONLY)
        for held in self.roles:
            if held.domain_id in (None, domain_id):
                yield held.user_id, Way(f"{held.role} role", None, held.expires_at, Role(held.role))


def every_grant(domain_ids: list[str], *conditions: Q) -> Iterator[Grant | TeamGrant]:
    """Of people, agents and teams; revoked and expired ones too, unless a condition says otherwise."""
    for grants in (Grant.objects.select_related("user"), TeamGrant.objects.select_related("group")):
        found = grants.filter(*conditions, content_object__in=domain_ids)
        yield from found.select_related("permission").order_by("pk")


def earliest(*ends: datetime | None) -> datetime | None:
    """Of several ends of access, where None is never."""
    return min(filter(None, ends), default=None)


def latest(ends: Iterable[datetime | None]) -> datetime | None:
    known = list(ends)
    return None if None in known else max(filter(None, known))


def overseen_ids(reach: Reach) -> list[str]:
    """The domains whose access the actor answers for: as a steward, or through any role."""
    if reach.administers:
        return list(reach.places)
    audits = RoleAssignment.objects.filter(live(reach.now), user=reach.user_id, role=Role.AUDITOR)
    audited = set(audits.values_list("domain", flat=True)) if Role.AUDITOR in reach.roles else set()
    return [pk for pk in reach.places if reach.governs(pk) or audited & {pk, None}]
