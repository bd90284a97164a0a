"""The amygdala arc that each alarm leaves. The worker writes it, as soon as the store takes writes."""

import logging
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from arcs import text
from arcs.actions.record import new_memory, write_arc
from arcs.drafts import ArcDraft
from arcs.models import ArcStatus, Region
from arcs.models.alarms import UNRECORDED, Alarm, AlarmEvent
from cerebro.errors import Refusal, Unavailable
from domains.actors import Actor
from domains.models import Organization, User
from ledger import sql
from ledger.events import Event
from ledger.tenancy import tenant
from ledger.unit import Unit, unit_of_work
from memories.models import Memory, Status

logger = logging.getLogger(__name__)

# A signal can flap for months, and an arc has the limits of a memory. The alarm's page has the latest.
MOMENTS = 200


def record_arcs(organization: Organization) -> None:
    behind = Alarm.objects.filter(UNRECORDED, organization=organization)
    with tenant(organization.pk):
        alarm_ids = list(behind.order_by("seq").values_list("pk", flat=True))
    for alarm_id in alarm_ids:
        try:
            with tenant(organization.pk), transaction.atomic():
                sql.lock_names([alarm_id])
                if alarm := behind.filter(pk=alarm_id).first():
                    _record(Actor.worker(organization), alarm)
        except Unavailable:  # The store is frozen.
            return


def _record(worker: Actor, alarm: Alarm) -> None:
    """The alarm's row is locked last, so that answering an alarm never waits for the ledger."""
    try:
        with unit_of_work(worker) as unit:
            if memory := _memory_for(unit, alarm):
                write_arc(unit, memory, _draft(alarm, memory))
                alarm.arc = memory
    except Unavailable:
        raise
    except Refusal as refusal:  # Others have filled the arc to its limit, say. It would be tried for ever.
        logger.error("The arc of %s was left as it is. %s", alarm.pk, refusal.message)
    unerased = Alarm.objects.filter(pk=alarm.pk, title=alarm.title)
    if not unerased.update(arc=alarm.arc_id, arc_seq=alarm.seq):
        transaction.set_rollback(True)


def _memory_for(unit: Unit, alarm: Alarm) -> Memory | None:
    """None if somebody has retired or erased the story: it does not come back."""
    if not alarm.title:
        return None
    if alarm.arc_id:
        current = Memory.objects.filter(mid=alarm.arc_id, status=Status.APPROVED)
        return current.select_for_update(no_key=True).first()
    return new_memory(alarm.organization_id, alarm.domain_id, alarm.raised_by_id or _cerebro(unit).pk)


def _cerebro(unit: Unit) -> User:
    """Every memory has an author. That of Cerebro's own alarms is an agent that cannot sign in."""
    organization_id = unit.actor.organization_id
    suffix = organization_id.removeprefix("org_")
    sql.lock_names([pk := f"usr_{suffix}"])
    if not (user := User.objects.filter(pk=pk).first()):
        user = User(pk=pk, organization_id=organization_id, username=f"cerebro-{suffix[:12]}")
        user.full_name, user.is_agent, user.is_active = "Cerebro itself", True, False
        user.set_unusable_password()
        unit.record(Event.USER_ADDED, user)
    return user


def _draft(alarm: Alarm, memory: Memory) -> ArcDraft:
    """What others may have reworded since is given only once."""
    events = alarm.events.filter(seq__lte=alarm.seq).select_related("user").order_by("seq")
    said: dict[str, Any] = {
        "cluster_id": f"{alarm.raised_at.date()}-{alarm.pk.replace('_', '-')}",
        "timeline": [{"at": event.at, "text": _told(event)} for event in events[:MOMENTS]],
    }
    if not alarm.arc_id:
        said |= {
            "title": f"Alarm: {alarm.title}",
            "ignition": f"{alarm.title}: {alarm.detail}" if alarm.detail else alarm.title,
            "region": Region.AMYGDALA,
            "started_at": alarm.raised_at,
            "source_sessions": [alarm.pk],
            "tags": ["alarm"],
        }
    if alarm.resolved_at:
        written = text.details_of(memory).resolution if alarm.arc_id else ""
        ending = f"{written}\n\n{_told(events.get(seq=alarm.seq))}"
        said |= {"status": ArcStatus.COMPLETE, "ended_at": alarm.resolved_at, "resolution": ending}
    return ArcDraft.parse(said)


def _told(event: AlarmEvent) -> str:
    return f"{event.get_kind_display()} by {event.user or 'Cerebro'}, at {event.severity}. {event.note}"


def hold_back_new_arcs(organization_id: str) -> None:
    """For an erasure, which would miss an arc that the worker is making just now, or deadlock with it."""
    waiting = Alarm.objects.filter(UNRECORDED, organization=organization_id, arc=None)
    sql.lock_names(waiting.values_list("pk", flat=True))


def noted_by(author_id: str) -> QuerySet[Alarm]:
    """The alarms that someone wrote notes on. Their arcs quote those."""
    return Alarm.objects.filter(
        pk__in=AlarmEvent.objects.filter(user=author_id).exclude(note="").values("alarm")
    )


def forget(
    organization_id: str, mids: list[str], domain_id: str | None, author_id: str | None, until: datetime
) -> None:
    """Erasing its arc, its domain or its author takes an alarm's words. It goes on sounding.

    An author's notes go from other people's alarms too, which keep their own words.
    """
    reached = Q(raised_by=author_id) if author_id else Q(sql.AnyOf("arc", mids)) | Q(domain=domain_id)
    alarms = Alarm.objects.filter(reached, organization=organization_id, raised_at__lte=until)
    alarms.update(**dict.fromkeys(Alarm.TEXT, ""))
    notes = Q(alarm__in=alarms) | Q(user=author_id, at__lte=until) if author_id else Q(alarm__in=alarms)
    AlarmEvent.objects.filter(notes, organization=organization_id).update(note="")
