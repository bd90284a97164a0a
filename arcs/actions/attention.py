"""What warms an arc, and moves it on or off the board. None of this makes a version."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Max
from django.db.models.functions import TruncHour
from django.utils import timezone

from arcs import access, heat, text
from arcs.actions.edges import take_turn
from arcs.models import Arc, Focus
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import Scope
from ledger.models import Access
from ledger.watermarks import take_unread

# The actions of the access log in which someone asked for text, as opposed to an export or a report.
READINGS = ("load", "search", "view")
_ATTENTION = ["peak_at", "trail", "read_at", "focus", "focus_until"]


@contextmanager
def _attending(arc: Arc) -> Iterator[None]:
    with transaction.atomic():
        arc.refresh_from_db(fields=_ATTENTION, from_queryset=Arc.objects.select_for_update())
        yield
        arc.save(update_fields=_ATTENTION)


def refer_to(reach: Reach, arc: Arc, *, resuming: bool = False) -> None:
    """The caller asked for this arc by name. Picking it up again counts as work."""
    token = reach.actor.narrowed_by
    with _attending(arc):
        if resuming and not (token and token.read_only):  # Work would undo a writer's demotion.
            heat.note_work(arc, text.details_of(arc.memory), reach.now, reach.now)
        heat.note_reading(arc, reach.now, reach.now, by_name=True)


def may_arrange(reach: Reach, arc: Arc) -> bool:
    return reach.governs(arc.memory.domain_id) or reach.holds(Scope.READ_WRITE, arc.memory.domain_id)


def arrange(actor: Actor, name: str, focus: Focus, domain_id: str = "") -> Arc:
    """Promote or demote an arc by hand, for all who read it."""
    reach = reach_of(actor)
    arc = access.fetch(reach, name, domain_id)
    if not may_arrange(reach, arc):
        reach.require(Scope.READ_WRITE, arc.memory.domain_id)
    with _attending(arc):
        heat.place(arc, focus, reach.now)
    return arc


def note_readings(organization_id: str) -> None:
    """Warm the arcs that were read as memories. Finding them in the access log spares each read a query."""
    now = timezone.now()
    take_turn(organization_id)
    after = take_unread(organization_id, "arcs").access_id
    unread = Access.objects.filter(organization_id=organization_id, id__gt=after)
    arcs = Arc.objects.filter(organization_id=organization_id)
    of_arcs = unread.filter(action__in=READINGS, with_content=True, subject__in=arcs.values("pk"))
    hourly = of_arcs.values("subject", hour=TruncHour("at"))
    readings = list(hourly.annotate(last=Max("at")).order_by("last"))
    read = arcs.select_for_update().in_bulk({each["subject"] for each in readings})
    for each in readings:
        heat.note_reading(read[each["subject"]], each["last"], now, by_name=False)
    Arc.objects.bulk_update(read.values(), _ATTENTION, 500)


def restore_focus(arc: Arc, focus: Focus | None) -> None:
    """Give an arc that was just recorded the place that it had where it came from."""
    with _attending(arc):
        arc.focus, arc.focus_until = "", None
        if focus:
            heat.place(arc, focus, timezone.now())
