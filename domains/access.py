"""What an actor may do, read afresh for every request and every action. Nothing here is cached."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from unicodedata import normalize

from allauth.mfa.models import Authenticator
from django.db import models
from django.db.models import QuerySet, Value
from django.utils import timezone

from cerebro.errors import Conflict, Forbidden, NotFound, suggestion
from domains.actors import Actor
from domains.models import GLOBAL, Domain, Grant, Membership, Role, RoleAssignment, Scope, TeamGrant, User
from domains.models.revocable import live
from ledger.sql import AnyOf, prepared


def folded(label: str) -> str:
    """A domain's slug or name, whatever its case and however its accents are composed.

    The database compares names in upper case, where a dotless i is an I.
    """
    return normalize("NFC", label.upper().casefold())


class Place(NamedTuple):
    """A domain that the actor can see."""

    id: str
    slug: str
    name: str
    former_slugs: list[str]
    archived_at: datetime | None = None


class Held(NamedTuple):
    """A scope that the actor holds, directly or through a team."""

    scope: Scope
    expires_at: datetime | None


@dataclass(frozen=True)
class Reach:
    """An actor's rights at one instant. Every read and every action starts from one."""

    actor: Actor
    now: datetime
    organization_id: str
    user_id: str
    roles: frozenset[Role]
    places: dict[str, Place]
    held: dict[str, list[Held]]
    # Domains whose shared memory the actor reads, and those in which they decide as a person.
    readable_ids: list[str]
    governed_ids: list[str]
    # `global`, for a token that is confined to other domains: it reads what is shared there, and no more.
    shared_only_id: str = ""

    def holds(self, scope: Scope, domain_id: str) -> bool:
        return any(held.scope.includes(scope) for held in self.held.get(domain_id, ()))

    def scope_in(self, domain_id: str) -> Scope | None:
        return next((scope for scope in reversed(Scope) if self.holds(scope, domain_id)), None)

    def governs(self, domain_id: str) -> bool:
        """Whether this is a person who stewards the domain, or compliance."""
        return domain_id in self.governed_ids

    @property
    def administers(self) -> bool:
        return self.actor.is_operator or self.actor.is_provider or Role.ADMINISTRATOR in self.roles

    @property
    def global_id(self) -> str:
        return next(place.id for place in self.places.values() if place.slug == GLOBAL)

    def place(self, name: str, field: str = "domain") -> Place:
        """The domain with this slug, former slug or name, in any letter case."""
        wanted = folded(name.strip())
        for place in self.places.values():
            if wanted in (place.slug, folded(place.name), *place.former_slugs):
                return place
        nearest = suggestion(name, (place.slug for place in self.places.values()))
        advice = "" if self.actor.is_operator else " `init` lists yours."
        raise NotFound(f"You have no domain '{name}'.{nearest}{advice}", code="unknown_domain", field=field)

    def require(self, scope: Scope, domain_id: str, field: str | None = "domain") -> None:
        if not self.holds(scope, domain_id):
            slug = self.places[domain_id].slug
            advice = (
                "This token is narrowed: use one that has it"
                if self.actor.narrowed_by
                else "Ask a steward of it"
            )
            raise Forbidden(f"This needs the scope {scope} in '{slug}'. {advice}.", field=field)

    def require_unnarrowed(self, what: str) -> None:
        """For the changes that any member may make, which no scope guards."""
        if self.actor.narrowed_by:
            raise Forbidden(f"A token that is read-only, or confined to some domains, cannot {what}.")

    def require_open(self, domain_id: str, field: str | None = "domain") -> None:
        place = self.places[domain_id]
        if place.archived_at:
            raise Conflict(
                f"'{place.slug}' is archived. Choose another domain, or ask a steward to reopen it.",
                code="archived",
                field=field,
            )

    def require_administrator(self) -> None:
        if not self.administers:
            raise Forbidden("Only an administrator can do this.")


@prepared
def _granted(organization_id: str, user_id: str, now: datetime) -> QuerySet[Any, tuple[Any, ...]]:
    columns = [*(f"content_object__{name}" for name in Place._fields), "permission__codename", "expires_at"]
    teams = Membership.objects.filter(live(now), user=user_id).values("team")
    direct = Grant.objects.filter(live(now), user=user_id)
    by_team = TeamGrant.objects.filter(live(now), group__in=teams)
    for_everyone = Domain.objects.filter(organization=organization_id, slug=GLOBAL).values_list(
        *Place._fields, Value(Scope.READ_ONLY.value), Value(None, models.DateTimeField())
    )
    return for_everyone.union(direct.values_list(*columns), by_team.values_list(*columns), all=True)


def reach_of(actor: Actor) -> Reach:
    now = timezone.now()
    places: dict[str, Place] = {}
    held: dict[str, list[Held]] = {}
    token, shared_only_id = actor.narrowed_by, ""
    for *domain, scope, expires_at in _granted(actor.organization_id, actor.user_id, now):
        place = Place(*domain)
        if token and token.domain_ids is not None and place.id not in token.domain_ids:
            if place.slug != GLOBAL:
                continue
            shared_only_id = place.id
        only_reads = token and (token.read_only or place.id == shared_only_id)
        places[place.id] = place
        held.setdefault(place.id, []).append(
            Held(Scope.READ_ONLY if only_reads else Scope(scope), expires_at)
        )
    readable = set(held)
    governed = {pk for pk in held if actor.is_person and any(h.scope == Scope.STEWARD for h in held[pk])}

    assignments = RoleAssignment.objects.filter(live(now), user=actor.user) if actor.uses_roles else ()
    roles = frozenset(Role(assignment.role) for assignment in assignments)
    if roles or actor.is_operator:
        domains = Domain.objects.filter(organization=actor.organization).values_list(*Place._fields)
        everywhere = {domain[0]: Place(*domain) for domain in domains}
        for assignment in assignments:
            if assignment.role != Role.ADMINISTRATOR:
                readable.update([assignment.domain_id] if assignment.domain_id else everywhere)
        if Role.COMPLIANCE in roles:
            governed.update(everywhere)
        sees_all = actor.is_operator or Role.ADMINISTRATOR in roles
        places = everywhere if sees_all else {pk: everywhere[pk] for pk in readable}
    return Reach(
        actor,
        now,
        actor.organization_id,
        actor.user_id,
        roles,
        places,
        held,
        list(readable),
        list(governed),
        shared_only_id,
    )


def visible_domains(reach: Reach) -> QuerySet[Domain]:
    return Domain.objects.filter(AnyOf("id", list(reach.places)))


def writable_ids(reach: Reach) -> list[str]:
    return [pk for pk in reach.held if reach.holds(Scope.READ_WRITE, pk) and not reach.places[pk].archived_at]


def colleagues(reach: Reach) -> QuerySet[User]:
    return User.objects.filter(organization=reach.organization_id)


def has_second_step(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user).exists())


def colleague(reach: Reach, name: str) -> User:
    if user := colleagues(reach).filter(username__iexact=name.strip()).first():
        return user
    raise NotFound(
        f"Your organization has no person or agent '{name}'. Check the name, or ask an administrator.",
        code="unknown_user",
        field="user",
    )
