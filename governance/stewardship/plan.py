"""What a reorganization would do as things stand. The preview shows it, and the worker carries it out."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from cerebro.errors import Forbidden, Invalid, NotFound
from domains.access import Reach, colleagues
from domains.models import Membership, Scope, Team, User
from governance.models import Reorganization, Retention
from governance.stewardship import risks
from governance.stewardship.roster import Holding, Reader, Roster, earliest, latest, readers_of
from governance.stewardship.selection import movable
from ledger.sql import AnyOf
from memories import access
from memories.actions.steps import require_governor
from memories.models import IMMUTABLE_RULE, Authority, Memory, Status

Kind = Reorganization.Kind


def authorize(reach: Reach, kind: str, source_id: str, target_id: str | None = None) -> None:
    for domain_id in filter(None, (source_id, target_id)):
        if domain_id not in reach.places:
            raise NotFound("There is no such domain.")
        require_governor(reach, domain_id, f"{kind} it")
        reach.require_open(domain_id, None)
        if domain_id == reach.global_id and kind != Kind.SPLIT:
            raise Forbidden("'global' cannot be merged or archived.")
    if source_id == target_id:
        raise Invalid("Choose another domain to merge it into.", field="target")
    if kind == Kind.MERGE and target_id:
        days = dict(Retention.objects.filter(domain__in=[source_id, target_id]).values_list("domain", "days"))
        if days.get(source_id) != days.get(target_id):
            raise Invalid(
                "These domains have different retention periods. Ask compliance to give both the same.",
                field="target",
            )


class Tally(NamedTuple):
    """Some memories, counted in a way that tells how many of them any one reader can load."""

    total: int
    pending: int
    pending_by_author: Counter[str]

    @classmethod
    def of(cls, memories: QuerySet[Memory]) -> Tally:
        rows = list(memories.values_list("author").annotate(Count("pk"), n=Count("pk", filter=_PENDING)))
        pending = Counter({author: waiting for author, _, waiting in rows})
        return cls(sum(count for _, count, _ in rows), pending.total(), pending)

    def open_to(self, reader: Reader | None) -> int:
        if reader is None:
            return 0
        return self.total - (0 if reader.governs else self.pending - self.pending_by_author[reader.user.pk])


_PENDING = Q(status=Status.PENDING)


@dataclass(frozen=True)
class Effect:
    """What happens to one person or agent. `before` is them in the source, and `after` in the target."""

    user: User
    before: Reader | None
    after: Reader | None
    gained: int
    lost: int


class Plan:
    def __init__(self, reach: Reach, order: Reorganization) -> None:
        authorize(reach, order.kind, order.source_id, order.target_id)
        self.reach, self.order = reach, order
        self.target_id = order.target_id or ""
        ids, members = [order.source_id, self.target_id], list(order.members)
        in_teams = Membership.objects.filter(AnyOf("team", members)).values("user")
        concerned = Q(pk__in=readers_of(reach, ids)) | Q(AnyOf("id", members)) | Q(pk__in=in_teams)
        self.roster = Roster(reach, ids, colleagues(reach).filter(concerned, is_active=True))
        self.source_readers = self.roster.readers(order.source_id)
        self.target_readers = self.roster.readers(self.target_id)

    @property
    def memories(self) -> QuerySet[Memory]:
        found = movable(self.reach, self.order.source_id)
        if self.order.kind == Kind.SPLIT:
            return found.filter(AnyOf("mid", self.order.mids))
        if self.order.kind == Kind.ARCHIVE:
            return found.filter(access.unexpired(self.reach.now)).exclude(status=Status.INACTIVE)
        return found

    @cached_property
    def versions(self) -> list[tuple[str, int]]:
        return list(self.memories.order_by("mid").values_list("mid", "version"))

    @cached_property
    def counts(self) -> dict[str, int]:
        current = access.is_current(self.reach.now)
        rule = Q(knowledge_type=IMMUTABLE_RULE) | Q(authority=Authority.POLICY)
        return self.memories.aggregate(
            total=Count("pk"),
            current=Count("pk", filter=current),
            pending=Count("pk", filter=_PENDING),
            rules=Count("pk", filter=current & rule),
        )

    @cached_property
    def grants(self) -> list[Holding]:
        """The grants to give in the target. One that is live there already stays as it is."""
        members = self.order.members
        teams = Team.objects.filter(organization=self.reach.organization_id, pk__in=members)
        holders: list[User | Team] = [
            *teams,
            *(user for pk, user in self.roster.users.items() if pk in members),
        ]
        present = {grant.holder.pk for grant in self.roster.grants[self.target_id]}
        new = [(holder, Scope(members[holder.pk])) for holder in holders if holder.pk not in present]
        new.sort(key=lambda each: each[0].pk)
        return [Holding(holder, scope, self._end(holder.pk, scope)) for holder, scope in new]

    @cached_property
    def readers_after(self) -> dict[str, Reader]:
        return self.roster.readers(self.target_id, [*self.roster.grants[self.target_id], *self.grants])

    @cached_property
    def effects(self) -> list[Effect]:
        """For all who read the memories before or after a move. A newcomer also gains the target's own."""
        moving, resident = Tally.of(self.memories), Tally.of(movable(self.reach, self.target_id))
        effects = []
        for pk, reader in (self.source_readers | self.readers_after).items():
            before, after = self.source_readers.get(pk), self.readers_after.get(pk)
            change = moving.open_to(after) - moving.open_to(before)
            also = resident.open_to(after) - resident.open_to(self.target_readers.get(pk))
            effects.append(Effect(reader.user, before, after, max(change, 0) + also, max(-change, 0)))
        return sorted(effects, key=lambda effect: effect.user.username.casefold())

    @property
    def warnings(self) -> list[str]:
        return (
            risks.Headcount.of(self.readers_after.values()).warnings if risks.could_share(self.reach) else []
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the plan would move other versions, or to other readers."""
        order = self.order
        asked = (order.kind, order.source_id, self.target_id, order.slug, order.name, order.restricted)
        return hashlib.sha256(repr([asked, self.versions, self.access]).encode()).hexdigest()

    @cached_property
    def access(self) -> list[object]:
        """All that the plan says of who reads what, for comparing."""
        return [
            [(grant.holder.pk, grant.scope.value, grant.expires_at) for grant in self.grants],
            *(
                [(pk, reader.scope, reader.governs) for pk, reader in readers.items()]
                for readers in (self.source_readers, self.target_readers, self.readers_after)
            ),
        ]

    def _end(self, holder_id: str, scope: Scope) -> datetime | None:
        """Moving memories prolongs nobody's access to them, and gives none that outlasts the giver's."""
        held = list(self._held_in_source(holder_id))
        ends = [latest(end for _, end in held)] if held else []
        as_much = [end for had, end in held if had.includes(scope)]
        ends.append(latest(as_much) if as_much else self._own_end(self.source_readers))
        if self.target_id:
            ends.append(self._own_end(self.target_readers))
        return earliest(*ends)

    def _held_in_source(self, holder_id: str) -> Iterator[tuple[Scope, datetime | None]]:
        if reader := self.source_readers.get(holder_id):
            yield from ((way.scope, way.expires_at) for way in reader.ways if way.scope)
        else:
            grants = self.roster.grants[self.order.source_id]
            yield from ((grant.scope, grant.expires_at) for grant in grants if grant.holder.pk == holder_id)

    def _own_end(self, readers: dict[str, Reader]) -> datetime | None:
        return latest(way.expires_at for way in readers[self.reach.user_id].ways if way.governs)
