from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.contrib.auth.models import Permission

from domains.models import GLOBAL, Domain, Grant, Membership, RoleAssignment, Scope, Team, TeamGrant, User
from governance.reports import base
from governance.reports.access import Audience
from governance.reports.base import Column, Report, Row
from governance.stewardship.roster import earliest


class AccessReport(Report):
    audience = Audience(administrators=True)
    leaves_out = "The operator, who has the server itself."

    @cached_property
    def scopes(self) -> dict[int, str]:
        return dict(Permission.objects.filter(codename__in=Scope.values).values_list("pk", "codename"))

    @cached_property
    def teams(self) -> dict[str, str]:
        return dict(Team.objects.filter(organization=self.reach.organization_id).values_list("pk", "name"))

    def reason(self, version: Any, domain_id: str | None) -> str:
        """Why someone has a role everywhere, joined a team or was deactivated is no one domain's business."""
        reason: str = version.history_change_reason
        return reason if domain_id or self.remit.is_whole or not reason else "(withheld)"


class Right(NamedTuple):
    """One way in which someone could reach a domain, and the version that gave it."""

    user_id: str
    way: str
    access: str
    version: Any
    team: str | None = None
    until: datetime | None = None
    reason: str = ""


class Rights(AccessReport):
    name, title = "access", "Access on a date"
    question = "Who could reach each domain on that date: directly, through a team or by a role?"
    filters = base.MOMENT
    actor_label = "Access of"
    columns = (
        base.DOMAIN,
        Column("actor", "Who", 18),
        Column("kind", "Kind", 9),
        Column("access", "Access"),
        Column("way", "By"),
        Column("team", "Team"),
        Column("expires_at", "Until", 19),
        Column("given_by", "Given by", 18),
        Column("at", "Given at", 19),
        base.POSITION,
        base.REASON,
    )

    def records(self) -> Iterator[tuple[str, Right]]:
        users = {user.id: user for user in self._as_they_stood(User) if user.is_active}
        rights = self._rights()
        domains = (domain for domain in self._as_they_stood(Domain) if domain.id in self.domain_ids)
        for domain_id in sorted((domain.id for domain in domains), key=self.slug):
            held = [*rights[domain_id], *rights[None]]
            if self.slug(domain_id) == GLOBAL:
                held += [Right(pk, "every member", Scope.READ_ONLY.value, None) for pk in users]
            held = [each for each in held if each.user_id in users and self.actor_id in (None, each.user_id)]
            held.sort(key=lambda each: self.users[each.user_id].username.casefold())
            yield from ((domain_id, each) for each in held)

    def row(self, record: tuple[str, Right]) -> Row:
        domain_id, right = record
        given = self.change(right.version) if right.version else {}
        return {
            "domain": self.slug(domain_id),
            "actor": self.username(right.user_id),
            "kind": self.kind_of(right.user_id),
            "access": right.access,
            "way": right.way,
            "team": right.team,
            "expires_at": right.until,
            "given_by": given.get("actor"),
            "at": given.get("at"),
            "seq": given.get("seq"),
            "reason": right.reason,
        }

    def _rights(self) -> dict[str | None, list[Right]]:
        """By domain. Those under None hold in every domain."""
        rights: dict[str | None, list[Right]] = defaultdict(list)
        members = defaultdict(list)
        for member in self._live(Membership):
            members[member.team_id].append(member)
        for grant in self._live(Grant):
            scope = self.scopes[grant.permission_id]
            right = Right(grant.user_id, "own grant", scope, grant, None, grant.expires_at, grant.purpose)
            rights[grant.content_object_id].append(right)
        for grant in self._live(TeamGrant):
            scope, team = self.scopes[grant.permission_id], self.teams[grant.group_id]
            for member in members[grant.group_id]:
                until = earliest(grant.expires_at, member.expires_at)
                right = Right(member.user_id, "team", scope, grant, team, until, grant.purpose)
                # They had it from whichever came later: the team's grant, or their joining.
                if member.ledger_seq > grant.ledger_seq:
                    right = right._replace(version=member)
                rights[grant.content_object_id].append(right)
        for role in self._live(RoleAssignment):
            reason = self.reason(role, role.domain_id)
            right = Right(role.user_id, "role", role.role, role, None, role.expires_at, reason)
            rights[role.domain_id].append(right)
        return rights

    def _as_they_stood(self, model: Any) -> list[Any]:
        by_then = self.history(model.history).filter(history_date__lte=self.as_of)
        last = by_then.order_by("id", "-ledger_seq").distinct("id").values_list(named=True)
        return sorted(last, key=lambda version: version.ledger_seq)

    def _live(self, model: Any) -> Iterator[Any]:
        for right in self._as_they_stood(model):
            if right.revoked_at is None and (right.expires_at is None or right.expires_at > self.as_of):
                yield right
