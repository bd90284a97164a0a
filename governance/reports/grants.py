from collections.abc import Iterator
from heapq import merge
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import JSONObject

from domains.models import Grant, Membership, RoleAssignment, TeamGrant, User
from governance.reports import base
from governance.reports.base import Column, Row, moment, streamed
from governance.reports.rights import AccessReport
from ledger.events import Event
from ledger.fields import IdField

_NONE = Value(None, IdField())


class Grants(AccessReport):
    name, title = "grants", "Access changes"
    question = "Who gave, changed or took away whose access, and why?"
    actor_label = "Made by or about"
    columns = (
        *base.CHANGE,
        base.DOMAIN,
        Column("user", "Person or agent", 18),
        Column("team", "Team"),
        Column("before", "Before", 28),
        Column("after", "After", 28),
        base.REASON,
    )

    def records(self) -> Iterator[Any]:
        """Grants, and what bears on these domains besides: their teams' members, roles, deactivations."""
        grants = self.history(Grant.history).filter(self.in_domains("content_object"))
        team_grants = self.history(TeamGrant.history).filter(self.in_domains("content_object"))
        roles = self.history(RoleAssignment.history).filter(self.in_domains() | Q(domain=None))
        members = self.history(Membership.history)
        users = self.history(User.history).filter(event__in=[Event.USER_DEACTIVATED, Event.USER_REACTIVATED])
        if self.options.domain or not self.remit.is_whole:
            members = members.filter(team__in=team_grants.values("group"))
            if self.reach.global_id not in self.domain_ids:
                among = (Q(id__in=each.values("user")) for each in (grants, roles, members))
                users = users.filter(Q(*among, _connector=Q.OR))
        kinds = (
            self._changes(grants, F("permission"), place=F("content_object"), who=F("user")),
            self._changes(team_grants, F("permission"), place=F("content_object"), whose=F("group")),
            self._changes(roles, F("role"), place=F("domain"), who=F("user")),
            self._changes(members, Value("member"), who=F("user"), whose=F("team")),
            self._selected(users.annotate(then=_NONE, now=_NONE), who=F("id")),
        )
        return merge(*map(streamed, kinds), key=lambda version: version.ledger_seq)

    def row(self, record: Any) -> Row:
        return self.change(record) | {
            "domain": record.place and self.slug(record.place),
            "user": self.username(record.who),
            "team": record.whose and self.teams[record.whose],
            "before": self._held(record.then, record),
            "after": self._held(record.now, record),
            "reason": self.reason(record, record.place),
        }

    def _changes(self, versions: QuerySet[Any], access: Any, **about: Any) -> QuerySet[Any]:
        held = JSONObject(access=access, expires_at="expires_at", revoked_at="revoked_at")
        earlier = versions.model.objects.filter(id=OuterRef("id"), ledger_seq__lt=OuterRef("ledger_seq"))
        last = Subquery(earlier.order_by("-ledger_seq").values(held=held)[:1])
        return self._selected(versions.annotate(then=last, now=held), **about)

    def _selected(self, versions: QuerySet[Any], **about: Any) -> QuerySet[Any]:
        about = dict.fromkeys(("place", "who", "whose"), _NONE) | about
        found = versions.annotate(**about).filter(self.in_period(), self.by_actor() | self.by_actor("who"))
        return base.as_records(found, *base.CHANGE_FIELDS, *about, "then", "now")

    def _held(self, right: dict[str, Any] | None, change: Any) -> Row:
        """What the right allowed at the time of the change: nothing, if it was revoked or had expired."""
        if right is None or right["revoked_at"]:
            return {}
        held = {"access": self.scopes.get(right["access"], right["access"])}
        if until := moment(right["expires_at"]):
            return held | {"until": until} if until > change.history_date else {}
        return held
