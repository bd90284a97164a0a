"""An administrator reads only where granted, and can grant. Compliance sees when they do both."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.template.defaultfilters import date
from django.utils.timezone import localtime

from domains.access import Reach
from domains.models import Domain, Grant, Membership, Role, RoleAssignment, Scope, TeamGrant, Token, User
from domains.models.revocable import live
from ledger.events import Event

SHOWN_FOR = timedelta(days=365)


@dataclass(frozen=True)
class SelfGrant:
    at: datetime
    administrator: str
    what: str
    reason: str


def self_grants(reach: Reach) -> list[SelfGrant]:
    """For compliance: what administrators lately gave themselves: directly, by a team, a token or a link."""
    if Role.COMPLIANCE not in reach.roles:
        return []
    then = OuterRef("history_date")
    standing = Q(created_at__lte=then) & (Q(revoked_at=None) | Q(revoked_at__gt=then))
    administered = RoleAssignment.objects.filter(
        standing, user=OuterRef("history_user"), role=Role.ADMINISTRATOR
    )
    in_team = Membership.history.filter(
        user=OuterRef("history_user"), team=OuterRef("group"), history_date__lte=then
    )
    # Whoever creates a domain is made its steward by the very next entry.
    created_it = Domain.history.filter(
        id=OuterRef("content_object"), event=Event.DOMAIN_CREATED, ledger_seq=OuterRef("ledger_seq") - 1
    ).filter(history_user=OuterRef("history_user"))

    def lately(model: Any, *conditions: Any) -> Any:
        versions = model.history.filter(*conditions, Exists(administered), organization=reach.organization_id)
        return versions.filter(history_date__gt=reach.now - SHOWN_FOR).select_related("history_user")

    def granted(version: Any) -> str:
        return f"{Scope(version.permission.codename).label} in {reach.places[version.content_object_id].name}"

    given = Q(revoked_at=None)
    to_self = given & Q(user=F("history_user"))
    direct = lately(Grant, to_self, ~Exists(created_it)).select_related("permission")
    to_team = lately(TeamGrant, given, Exists(in_team)).select_related("permission", "group")
    # Whoever is shown a token's secret can use it, so each token of an agent counts.
    earlier = Token.objects.filter(
        live(reach.now), user=OuterRef("user"), created_at__lt=OuterRef("created_at")
    )
    tokens = lately(Token, given, Q(user__is_agent=True)).annotate(is_spare=Exists(earlier))
    # Likewise a sign-in link, once it is used: nothing tells by whom.
    used = User.history.filter(id=OuterRef("id"), event=Event.PASSWORD_SET, history_date__gte=then)
    links = lately(User, Q(event=Event.SIGN_IN_LINK_ISSUED), Exists(used)).annotate(
        used_at=Subquery(used.order_by("ledger_seq").values("history_date")[:1])
    )
    found = [
        *((version, _issued(version)) for version in tokens.select_related("user")),
        *((version, _linked(version)) for version in links),
        *((version, granted(version)) for version in direct),
        *((version, f"{granted(version)}, for their own team {version.group}") for version in to_team),
        *((v, f"Joined the team {v.team}") for v in lately(Membership, to_self).select_related("team")),
    ]
    found.sort(key=lambda pair: -pair[0].ledger_seq)
    return [
        SelfGrant(v.history_date, str(v.history_user), what, v.history_change_reason) for v, what in found
    ]


def _issued(token: Any) -> str:
    spare = " It replaced nothing: an earlier token is still in force." if token.is_spare else ""
    return f"Issued {token.id}, which reads as the agent {token.user}, private memory included.{spare}"


def _linked(user: Any) -> str:
    when = date(localtime(user.used_at), "j M Y, H:i")
    return f"Made the sign-in link of {user.username}. Whoever used it, on {when}, reads as them."
