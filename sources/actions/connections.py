"""Connecting a source, and changing one."""

from typing import Any

from django.utils import timezone

from cerebro.errors import Forbidden, NotFound
from domains.access import Reach, reach_of
from domains.actions.checks import validate
from domains.actors import Actor
from ledger.events import Event
from ledger.unit import unit_of_work
from memories import access as memories
from memories.drafts import refuse_credentials
from sources import access, locations
from sources.actions.imports import writable
from sources.drafting import DEFAULT_TYPE
from sources.models import Source
from sources.reading.tables import column_map


def connect_source(actor: Actor, domain: str, **values: Any) -> Source:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        source = Source(organization=actor.organization, domain_id=reach.place(domain).id)
        _configure(reach, source, {"knowledge_type": DEFAULT_TYPE, **values})
        unit.record(Event.SOURCE_CONNECTED, source)
    return source


def change_source(actor: Actor, pk: str, reason: str = "", **values: Any) -> Source:
    """It changes no memory. Later syncs write in the name of whoever changed it last."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        refuse_credentials("reason", reason)
        source = lock(reach, pk)
        _configure(reach, source, values)
        unit.record(Event.SOURCE_CHANGED, source, reason=reason)
    return source


def set_paused(actor: Actor, pk: str, paused: bool) -> None:
    with unit_of_work(actor) as unit:
        source = lock(reach_of(actor), pk)
        if source.paused != paused:
            source.paused = paused
            unit.record(Event.SOURCE_CHANGED, source)


def lock(reach: Reach, pk: str) -> Source:
    source = access.sources(reach).select_for_update(no_key=True).filter(pk=pk).first()
    if not source:
        raise NotFound("There is no such source.")
    if not access.may_manage(reach, source):
        raise Forbidden("Only an administrator, a steward of its domain or compliance can do this.")
    return source


def _configure(reach: Reach, source: Source, values: dict[str, Any]) -> None:
    # Anyone can steward a domain of their own, so stewardship must not open the server's folders.
    reach.require_administrator()
    writable(reach, reach.places[source.domain_id].slug)
    for name, value in values.items():
        setattr(source, name, memories.knowledge_type(reach, value) if name == "knowledge_type" else value)
    source.owner_id, source.due_at = reach.user_id, timezone.now()
    for name in Source.TEXT:
        refuse_credentials(name, getattr(source, name))
    validate(source)
    column_map(source.columns.splitlines())
    locations.check(source)
