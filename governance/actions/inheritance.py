"""The rules that follow memories into another domain, so that no split or merge shakes them off."""

from domains.models import Owned
from governance.models import Hold, Retention, ReviewSettings
from ledger.events import Event
from ledger.unit import Unit

REASON = "It came with memories from another domain."


def inherit_settings(unit: Unit, source_id: str, target_id: str) -> None:
    """For the new domain of a split."""
    for model, event in ((Retention, Event.RETENTION_SET), (ReviewSettings, Event.REVIEW_SETTINGS_CHANGED)):
        for setting in model.objects.filter(domain=source_id):
            _copy(unit, event, setting, target_id)


def inherit_holds(unit: Unit, source_id: str, target_id: str) -> None:
    """A hold keeps what has left its domain anyway. Its copy keeps what is saved in their new one."""
    in_force = Hold.objects.filter(released_at=None)
    cases = in_force.filter(domain=target_id).values("case")
    for hold in in_force.filter(domain=source_id).exclude(case__in=cases):
        _copy(unit, Event.HOLD_PLACED, hold, target_id)


def _copy(unit: Unit, event: Event, record: Owned, domain_id: str) -> None:
    values = record.recorded_values() | {"domain_id": domain_id}
    del values["id"]
    unit.record(event, type(record)(**values), reason=REASON)
