from datetime import datetime
from typing import Any

from django.contrib.auth.models import Permission
from django.utils.timezone import localtime

from cerebro.errors import Forbidden, NotFound
from domains.access import Reach, reach_of
from domains.actions.checks import locked, require_future, take_back
from domains.actors import Actor
from domains.models import Domain, Grant, Role, Scope, Team, TeamGrant, User
from domains.models.revocable import live
from ledger.events import Event
from ledger.unit import unit_of_work


def permission_for(scope: Scope) -> Permission:
    return Permission.objects.get_by_natural_key(scope.value, "domains", "domain")


def give_grant(
    actor: Actor,
    holder: User | Team,
    domain: str,
    scope: Scope,
    *,
    expires_at: datetime | None = None,
    clear_expiry: bool = False,
    reason: str = "",
) -> Grant | TeamGrant:
    """Add a member to a domain, or change their grant. A change keeps the expiry unless told otherwise."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        grant = _grant_of(reach, holder, reach.place(domain).id)
        is_member = not grant._state.adding and grant.is_live
        require_future(reach, expires_at)
        if is_member and not (expires_at or clear_expiry):
            expires_at = grant.expires_at
        if not reach.administers:
            _authorize(reach, grant, scope, is_member)
            expires_at = _within_own_time(reach, grant, scope, expires_at, is_member)
        # An administrator who gives the same grant again puts their name to it, which alarms go by.
        confirms = reach.administers and grant.granted_by != actor.user
        is_same = is_member and (grant.scope, grant.expires_at) == (scope, expires_at)
        if confirms or not is_same:
            grant.permission = permission_for(scope)
            grant.expires_at, grant.revoked_at = expires_at, None
            grant.granted_by, grant.purpose = actor.user, reason or (grant.purpose if is_same else "")
            unit.record(Event.GRANT_CHANGED if is_member else Event.GRANT_GIVEN, grant, reason=reason)
    return grant


def revoke_grant(actor: Actor, holder: User | Team, domain: str, *, reason: str = "") -> Grant | TeamGrant:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        place = reach.place(domain)
        if not (reach.administers or Role.COMPLIANCE in reach.roles):
            reach.require(Scope.STEWARD, place.id)
        grant = _grant_of(reach, holder, place.id)
        if grant._state.adding:
            raise NotFound(
                f"'{holder}' has no grant of their own in '{place.slug}'. "
                "Access through a team ends by leaving the team, and every member reads 'global'.",
                field="user",
            )
        take_back(unit, grant, Event.GRANT_REVOKED, reason)
    return grant


def _grant_of(reach: Reach, holder: User | Team, domain_id: str) -> Grant | TeamGrant:
    """The holder's grant in this domain, live or not, or else a new, unsaved one."""
    model: Any = Grant if isinstance(holder, User) else TeamGrant
    key = {"user" if model is Grant else "group": locked(reach, holder), "content_object_id": domain_id}
    grant: Grant | TeamGrant = model.objects.filter(**key).first() or model(
        organization_id=reach.organization_id, **key
    )
    return grant


def _authorize(reach: Reach, grant: Grant | TeamGrant, scope: Scope, is_member: bool) -> None:
    domain: Domain = grant.content_object
    reach.require(Scope.READ_WRITE, domain.pk)
    if reach.holds(Scope.STEWARD, domain.pk):
        return
    for refused, what in (
        (domain.restricted, "add members to this restricted domain"),
        (is_member, "change a member's grant"),
        (_readmits(reach, grant), "re-admit someone who was revoked"),
        (scope == Scope.STEWARD, "make someone a steward"),
        (grant.holder == reach.actor.user, "give you a grant of your own"),
    ):
        if refused:
            raise Forbidden(f"Only a steward of '{domain.slug}' can {what}. Ask one.")


def _readmits(reach: Reach, grant: Grant | TeamGrant) -> bool:
    """Whether the grant was revoked, or is for a team with a member whose own grant was."""
    if grant.revoked_at or isinstance(grant, Grant):
        return grant.revoked_at is not None
    members = grant.group.memberships.filter(live(reach.now)).values("user")
    revoked = Grant.objects.filter(content_object=grant.content_object_id, revoked_at__isnull=False)
    return bool(revoked.filter(user__in=members).exists())


def _within_own_time(
    reach: Reach, grant: Grant | TeamGrant, scope: Scope, expires_at: datetime | None, is_member: bool
) -> datetime | None:
    """Nobody hands out access that outlasts their own. A new grant with no expiry ends when theirs does."""
    needed = scope if scope.includes(Scope.READ_WRITE) else Scope.READ_WRITE
    ends = [held.expires_at for held in reach.held[grant.content_object_id] if held.scope.includes(needed)]
    only_narrows = is_member and grant.scope.includes(scope) and not _outlasts(expires_at, grant.expires_at)
    if None in ends or only_narrows:
        return expires_at
    own_end = max(end for end in ends if end)
    if expires_at is None and not is_member:
        return own_end
    if _outlasts(expires_at, own_end):
        when = f"{localtime(own_end):%Y-%m-%d %H:%M:%S %Z}"
        raise Forbidden(
            f"Your own access ends at {when}. Give an end no later than that.", field="expires_at"
        )
    return expires_at


def _outlasts(end: datetime | None, other: datetime | None) -> bool:
    return other is not None and (end is None or end > other)
