"""Raising, acknowledging and resolving. None of it touches the ledger, so it works in a frozen store."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django_q.tasks import async_task

from arcs.alarms import access
from arcs.alarms.payloads import Answer, Raising
from arcs.models.alarms import ACTIVE, Alarm, AlarmEvent, Severity
from cerebro.errors import Conflict, Forbidden
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import GLOBAL, Beacon, User
from ledger import sql
from ledger.tenancy import tenant
from memories.drafts import refuse_credentials

Kind = AlarmEvent.Kind
Origin = Alarm.Origin

CHANNEL = "cerebro_alarms"


class Raised(NamedTuple):
    alarm: Alarm
    is_new: bool


class Turn:
    """One change to an organization's alarms, made while nobody else changes them."""

    def __init__(self, beacon: Beacon) -> None:
        self.beacon, self.now = beacon, timezone.now()
        self.active = Alarm.objects.filter(ACTIVE, organization=beacon.pk)

    def sound(self, asked: Raising, domain_id: str, origin: Origin, user: User | None) -> Raised:
        """Raise an alarm, or count a repetition of the one that the same sender has active."""
        same = {"signal": asked.signal} | (
            {} if asked.signal else {"title": asked.title, "detail": asked.detail}
        )
        twins = self.active.filter(domain=domain_id, raised_by=user, **same)
        if alarm := twins.select_for_update(no_key=True).first():
            self._repeat(alarm, asked.severity, user)
            return Raised(alarm, is_new=False)
        alarm = Alarm(
            **asked.model_dump(include={"title", "detail", "signal"}),
            organization_id=self.beacon.pk,
            domain_id=domain_id,
            raised_as=asked.severity,
            origin=origin,
            raised_by=user,
            raised_at=self.now,
            last_raised_at=self.now,
        )
        self.record(alarm, Kind.RAISED, user)
        return Raised(alarm, is_new=True)

    def _repeat(self, alarm: Alarm, severity: Severity, user: User | None) -> None:
        self.follow_the_clock(alarm)
        alarm.count, alarm.last_raised_at = alarm.count + 1, self.now
        if is_worse := severity.rank > Severity(alarm.raised_as).rank:
            # What a person acknowledged was milder.
            alarm.raised_as, alarm.acknowledged_by = severity, None
        if is_worse or alarm.severity_at(self.now) != alarm.severity:
            self.record(alarm, Kind.WORSENED, user)
        else:
            alarm.save()

    def follow_the_clock(self, alarm: Alarm) -> None:
        if alarm.is_overdue(self.now) and not alarm.escalated:
            alarm.escalated = True
            self.record(alarm, Kind.ESCALATED)
        elif alarm.severity_at(self.now) != alarm.severity:
            self.record(alarm, Kind.DOWNGRADED)

    def record(self, alarm: Alarm, kind: Kind, user: User | None = None, note: str = "") -> None:
        alarm.severity, alarm.halts = alarm.severity_at(self.now), alarm.halts_at(self.now)
        alarm.seq = self.beacon.seq = self.beacon.seq + 1
        alarm.save()
        alarm.events.create(
            organization_id=self.beacon.pk,
            seq=alarm.seq,
            kind=kind,
            severity=alarm.severity,
            at=self.now,
            user=user,
            note=note,
        )


@contextmanager
def taking_turn(organization_id: str) -> Iterator[Turn]:
    with transaction.atomic():
        beacon, _ = Beacon.objects.select_for_update().get_or_create(pk=organization_id)
        before, turn = beacon.seq, Turn(beacon)
        yield turn
        if beacon.seq > before:
            beacon.lit = turn.active.exists()
            beacon.save()
            # Both only hurry things: streams poll, and the worker comes round each minute.
            sql.run(f"NOTIFY {CHANNEL}")
            async_task("arcs.tasks.alarms.follow_up", organization_id)


def raise_alarm(actor: Actor, asked: Raising) -> Raised:
    origin = Origin.PERSON if actor.is_person else Origin.AGENT
    return raise_alarms(actor, asked.domain, [asked], origin)[0]


def raise_alarms(actor: Actor, domain: str | None, asked: Sequence[Raising], origin: Origin) -> list[Raised]:
    reach = reach_of(actor)
    place = reach.place(domain or GLOBAL)
    if place.id not in access.raisable_ids(reach):
        raise Forbidden(
            f"Only a steward of '{place.slug}', compliance, or someone given the right raises an alarm "
            + (
                "for the whole organization. Name a domain, or ask one." if place.slug == GLOBAL else "there."
            ),
            field="domain",
        )
    reach.require_open(place.id)
    with taking_turn(actor.organization_id) as turn:
        return [turn.sound(each, place.id, origin, actor.user) for each in asked]


def acknowledge_alarm(actor: Actor, alarm_id: str, answer: Answer) -> Alarm:
    """Say that a person has it in hand, which releases the agents that it stopped. It stays active."""
    with _answering(reach_of(actor), alarm_id, answer) as (turn, alarm):
        if not alarm.acknowledged_by_id:
            alarm.acknowledged_by = actor.user
        elif not answer.note:
            return alarm
        turn.record(alarm, Kind.ACKNOWLEDGED, actor.user, answer.note)
    return alarm


def resolve_alarm(actor: Actor, alarm_id: str, answer: Answer) -> Alarm:
    with _answering(reach_of(actor), alarm_id, answer) as (turn, alarm):
        alarm.resolved_by, alarm.resolved_at = actor.user, turn.now
        turn.record(alarm, Kind.RESOLVED, actor.user, answer.note)
    return alarm


@contextmanager
def _answering(reach: Reach, alarm_id: str, answer: Answer) -> Iterator[tuple[Turn, Alarm]]:
    domain_id = access.fetch(reach, alarm_id).domain_id
    slug = reach.places[domain_id].slug
    if not (reach.actor.is_person and domain_id in access.raisable_ids(reach)):
        raise Forbidden(
            f"Only a person who may raise alarms in '{slug}' acknowledges or resolves one. Ask one.",
            code="needs_person",
        )
    refuse_credentials("note", answer.note, domain=slug)
    with taking_turn(reach.organization_id) as turn:
        if not (alarm := turn.active.filter(pk=alarm_id).select_for_update(no_key=True).first()):
            raise Conflict("This alarm is resolved already.", code="already_closed")
        if answer.note and not alarm.title:
            raise Conflict("This alarm was erased, so it takes no note.", code="erased", field="note")
        turn.follow_the_clock(alarm)
        yield turn, alarm


def follow_the_clock(organization_id: str) -> None:
    """Record, and so announce, the downgrades and escalations that time has brought."""
    with tenant(organization_id), taking_turn(organization_id) as turn:
        for alarm in turn.active.order_by("pk").select_for_update(no_key=True):
            turn.follow_the_clock(alarm)
