"""How a record from an old copy meets its last journaled state: each field takes the stricter value.

The rules go by a field's name, so they reach every kind of record that has it. Nothing is ever widened.
"""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from domains.actions.grants import permission_for
from domains.models import Scope
from domains.models.domains import BaseGrant
from governance.models import Erasure
from ledger.history import Recorded
from memories.models import Memory, Reason, Status
from sources.models import Source

type State = Mapping[str, Any]


def _earliest(old: datetime | None, new: datetime | None) -> datetime | None:
    return min(filter(None, (old, new)), default=None)


_STRICTER: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(("revoked_at", "expires_at", "removed_at", "archived_at"), _earliest),
    **dict.fromkeys(("is_active", "reversible"), min),
    "restricted": max,
    # A retention period, where none means for ever.
    "days": lambda old, new: old and new and max(old, new),
}


def values_in(model: type[Recorded], state: State) -> dict[str, Any]:
    """A line's state, as the values of the model's fields."""
    fields = (field for field in model._meta.fields if field.attname in state)
    return {field.attname: field.to_python(state[field.attname]) for field in fields}


def narrow(record: Recorded, state: State) -> None:
    last = values_in(type(record), state)
    for name in last.keys() & _STRICTER.keys():
        setattr(record, name, _STRICTER[name](getattr(record, name), last[name]))
    match record:
        case Memory():
            _withdraw(record, last)
        case BaseGrant() if not Scope(state["scope"]).includes(record.scope):
            record.permission = permission_for(Scope(state["scope"]))
        case Erasure(is_open=True) if last["stage"] == Erasure.Stage.DECLINED:
            record.stage, record.decided_at = last["stage"], last["decided_at"]
        case Source():  # What it reads may have been narrowed, and that is text, which no line has.
            record.paused = True


def _withdraw(memory: Memory, last: State) -> None:
    reason, is_reworded = Reason(last["status_reason"]), last["text_version"] != memory.text_version
    memory.reversible &= not is_reworded
    # No line has the correction, or says which statement was retired. So a person looks at the old text.
    if reason == Reason.CURRENT and is_reworded:
        reason = Reason.AWAITING_APPROVAL
    if Status.values.index(reason.status) > Status.values.index(memory.status):
        memory.status, memory.status_reason = reason.status.value, reason.value
        memory.reversible = last["reversible"] and not is_reworded
        successor = last["superseded_by_id"]
        if successor and Memory.objects.filter(mid=successor).exists():
            memory.superseded_by_id = successor
