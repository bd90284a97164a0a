from collections.abc import Iterator
from heapq import merge
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value

from domains.actors import Actor
from governance.models import Erasure, Hold, Tombstone
from governance.reports import base
from governance.reports.access import Audience
from governance.reports.base import Column, Report, Row, streamed
from governance.reports.options import Options
from governance.reviews.access import Among
from ledger.events import Event
from ledger.sql import Checked
from memories import access
from memories.models import Memory, Sharing

_STEPS = (
    Event.HOLD_PLACED,
    Event.HOLD_RELEASED,
    Event.ERASURE_REQUESTED,
    Event.ERASURE_DECLINED,
    Event.ERASURE_COMPLETED,
)


class Erasures(Report):
    name, title = "erasures", "Erasures and holds"
    question = "What was erased or placed under a legal hold, at whose request, and why?"
    audience = Audience(stewards=False)
    actor_label = "Done by"
    columns = (
        *base.CHANGE,
        Column("id", "Erasure or hold", 18),
        Column("case", "Case", 18),
        Column("requested_by", "Asked for by", 16),
        Column("covers", "Covers", 38),
        base.REASON,
    )

    def __init__(self, actor: Actor, options: Options) -> None:
        super().__init__(actor, options)
        if not self.remit.is_whole:
            self.leaves_out += " Holds and requests to erase, which need a role in all domains."

    def records(self) -> Iterator[Any]:
        certificate = Tombstone.objects.filter(memory=OuterRef("mid")).values("erasure")
        erased = self.history(access.versions_by_key(self.reach)).filter(
            self.in_domains(), event=Event.MEMORY_ERASED
        )
        kinds = [
            self._selected(erased.annotate(erasure=Subquery(certificate)), "erasure", "mid", "domain_id")
        ]
        if self.remit.is_whole:
            kinds += [
                self._steps(Hold, label=F("case"), asker=F("placed_by"), source=Value("")),
                self._steps(Erasure, label=Value(""), asker=F("requested_by"), source=F("origin")),
            ]
        return merge(*map(streamed, kinds), key=lambda version: version.ledger_seq)

    def row(self, record: Any) -> Row:
        if record.event == Event.MEMORY_ERASED:
            covers = {"domain": self.slug(record.domain_id), "memories": [record.mid]}
            return self.change(record) | {
                "id": record.erasure,
                "case": "",
                "requested_by": "",
                "covers": covers,
            }
        # A subject goes by their id alone: a report outlives both their consent and their erasure.
        target = {
            "domain": record.domain_id and self.slug(record.domain_id),
            "author": self.username(record.author_id),
            "subject": record.subject_id,
            "memories": record.listed,
        }
        return self.change(record) | {
            "id": record.id,
            "case": record.label,
            "requested_by": self.username(record.asker) or Erasure.Origin(record.source).label.lower(),
            "covers": {name: value for name, value in target.items() if value},
        }

    def _steps(self, model: Any, **more: Any) -> QuerySet[Any]:
        """A step on an author or subject bears on every domain. One on private memory alone is hidden."""
        is_listed = Q(Among(F("mid"), OuterRef("mids")), Checked(self.in_domains()))
        shared = Memory.objects.filter(is_listed, scope=Sharing.SHARED)
        listed = access.readable_by_key(self.reach).filter(is_listed).order_by("mid")
        on_someone = Q(author__isnull=False) | Q(subject__isnull=False)
        steps = self.history(model.history).filter(on_someone | self.in_domains() | Exists(shared))
        steps = steps.filter(event__in=_STEPS).annotate(**more, listed=ArraySubquery(listed.values("mid")))
        return self._selected(steps, "id", "domain_id", "author_id", "subject_id", "listed", *more)

    def _selected(self, versions: QuerySet[Any], *fields: str) -> QuerySet[Any]:
        wanted = versions.filter(self.in_period(), self.by_actor())
        return base.as_records(wanted, *base.CHANGE_FIELDS, *fields)
