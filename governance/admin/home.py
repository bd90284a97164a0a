"""The home page. Each query is bounded or reads daily sums, so it costs the same in a store of any size."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from domains.access import Reach
from domains.admin import Page, page
from domains.admin.changelist import COUNTED
from domains.models import Role
from governance.admin.reviews.deciding import TONES
from governance.models import Activity, Erasure, Kind, Resolution
from governance.privacy.access import erasures
from governance.reviews import access as reviews
from governance.stewardship.risks import risky_domains
from ledger.access_log import log_access
from ledger.sql import AnyOf
from memories import access
from memories.models import IMMUTABLE_RULE, Memory

LISTED = 5
FREEZING, EXPIRING, UNDOABLE = timedelta(days=3), timedelta(days=14), timedelta(days=7)
CHARTED_DAYS = 30
CHARTS = {"saved": "Memories saved", "changed": "Changed or withdrawn", "read": "Given to agents"}
AGES = {"under a day": timedelta(days=1), "under a week": timedelta(days=7), "over a week": timedelta.max}


@dataclass(frozen=True)
class Pile:
    """The open reviews of one kind."""

    kind: Kind
    # When each was opened, oldest first.
    opened: list[datetime]
    now: datetime

    @property
    def tone(self) -> str:
        return TONES[self.kind]

    @property
    def count(self) -> str:
        return f"{COUNTED:,}+" if len(self.opened) > COUNTED else f"{len(self.opened):,}"

    @property
    def ages(self) -> list[tuple[str, int]]:
        names = (
            next(name for name, age in AGES.items() if self.now - at < age) for at in self.opened[:COUNTED]
        )
        return list(Counter(names).items())


@dataclass(frozen=True)
class Chart:
    title: str
    bars: list[tuple[date, int]]

    @property
    def total(self) -> int:
        return sum(count for _, count in self.bars)

    @property
    def highest(self) -> int:
        return max(count for _, count in self.bars)


@page("", "index")
class Home(Page):
    title = "Home"
    template_name = "governance/home.html"

    def context(self) -> dict[str, Any]:
        reach = self.reach
        freezing, expiring = _freezing(reach), _expiring(reach)
        log_access(
            self.actor, "home", {(m.mid, m.version, False) for m in (*dict(freezing), *dict(expiring))}
        )
        automatic = reviews.decidable(reach).filter(
            resolution=Resolution.AUTOMATIC, closed_at__gt=reach.now - UNDOABLE
        )
        requested = erasures(reach).filter(stage=Erasure.Stage.REQUESTED)
        return {
            "erasures": Role.COMPLIANCE in reach.roles and requested[:COUNTED].count(),
            "piles": _piles(reach) if reach.governed_ids else [],
            "assigned": reviews.waiting(reach).filter(assignee=reach.user_id).order_by()[:COUNTED].count(),
            "automatic": automatic[:COUNTED].count(),
            "deadlines": [
                ("About to freeze", f"No edit window closes in the next {FREEZING.days} days.", freezing),
                ("About to expire", f"Nothing expires in the next {EXPIRING.days} days.", expiring),
            ],
            "risks": risky_domains(reach),
            "charts": _charts(reach),
        }


def _piles(reach: Reach) -> list[Pile]:
    waiting = reviews.waiting(reach).order_by("opened_at").values_list("kind", "opened_at")
    first, *others = (waiting.filter(kind=kind)[: COUNTED + 1] for kind in Kind)
    opened = defaultdict(list)
    for kind, at in first.union(*others, all=True):
        opened[kind].append(at)
    return [Pile(kind, sorted(opened[kind]), reach.now) for kind in Kind]


def _freezing(reach: Reach) -> list[tuple[Memory, datetime | None]]:
    organization = reach.actor.organization
    opened = reach.now - organization.edit_window
    closing = access.current(reach).filter(created_at__gt=opened, created_at__lte=opened + FREEZING)
    first = closing.exclude(knowledge_type=IMMUTABLE_RULE).defer("content").order_by("created_at")[:LISTED]
    return [(memory, memory.editable_until(organization)) for memory in first]


def _expiring(reach: Reach) -> list[tuple[Memory, datetime | None]]:
    ending = access.current(reach).filter(expires_at__lte=reach.now + EXPIRING)
    return [(memory, memory.expires_at) for memory in ending.defer("content").order_by("expires_at")[:LISTED]]


def _charts(reach: Reach) -> list[Chart]:
    days = [timezone.localdate(reach.now) - timedelta(days=ago) for ago in reversed(range(CHARTED_DAYS))]
    counted = Activity.objects.filter(AnyOf("domain_id", reach.readable_ids), day__gte=days[0])
    by_day = counted.values_list("day").annotate(*(Sum(column) for column in CHARTS))
    sums = {day: counts for day, *counts in by_day}
    return [
        Chart(title, [(day, sums[day][column] if day in sums else 0) for day in days])
        for column, title in enumerate(CHARTS.values())
    ]
