from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import JSONObject

from governance.models import Cause, Resolution, Review
from governance.reports import base
from governance.reports.base import Column, Report, Row
from governance.reviews.access import Among
from ledger.events import Event
from memories import access
from memories.models import Memory

_DECISIONS = (Event.REVIEW_DECIDED, Event.REVIEW_CLOSED, Event.REVIEW_REOPENED)
_SIDE = ("mid", "version", "status", "title")


class Decisions(Report):
    name, title = "reviews", "Review decisions"
    question = "Who approved, rejected or settled what, and why?"
    filters = (*base.PERIOD, "mid")
    actor_label = "Decided by"
    leaves_out = "Open reviews, and any review of a memory or version that its maker may not read."
    columns = (
        *base.CHANGE,
        base.DOMAIN,
        Column("review", "Review", 18),
        Column("kind", "Kind", 11),
        Column("finding", "Finding", 24),
        Column("opened_at", "Opened", 19),
        Column("memories", "The memories afterwards", 44),
        base.REASON,
    )

    def records(self) -> QuerySet[Any]:
        # A decision changes its memories first, so their last versions before it show what came of it.
        later = Memory.history.filter(
            mid=OuterRef("mid"),
            ledger_seq__gt=OuterRef("ledger_seq"),
            ledger_seq__lt=OuterRef(OuterRef("ledger_seq")),
        )
        sides = access.versions_by_key(self.reach).filter(
            Among(F("mid"), OuterRef("mids")), ~Exists(later), ledger_seq__lt=OuterRef("ledger_seq")
        )
        said = JSONObject(mid="mid", version="version", status="status_reason", title="title")
        about = Q(mids__contains=[self.options.mid]) if self.options.mid else Q()
        own = ("id", "domain_id", "kind", "cause", "resolution", "opened_at", "mids", "sides")
        found = (
            self.history(Review.history)
            .filter(self.in_domains(), self.in_period(), self.by_actor(), about, event__in=_DECISIONS)
            .annotate(sides=ArraySubquery(sides.order_by().values(said=said)))
        )
        return base.as_records(found, *base.CHANGE_FIELDS, *own)

    def row(self, record: Any) -> Row | None:
        sides = {side["mid"]: side for side in record.sides}
        if sides.keys() != set(record.mids):
            return None
        for side in record.sides:
            side["status"] = side["status"] or "current"
            self.note_given(side["mid"], side["version"])
        return self.change(record) | {
            "event": Resolution(record.resolution).label if record.resolution else "Reopened",
            "domain": self.slug(record.domain_id),
            "review": record.id,
            "kind": record.kind,
            "finding": Cause(record.cause).label,
            "opened_at": record.opened_at,
            "memories": [{name: sides[mid][name] for name in _SIDE} for mid in record.mids],
        }
