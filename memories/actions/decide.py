"""What people decide about a memory, at any age: to approve, reject, retire or restore it."""

from cerebro.errors import Conflict, Invalid
from domains.access import Reach, reach_of
from domains.actors import Actor
from ledger.events import Event
from ledger.unit import unit_of_work
from memories import access
from memories.actions import steps
from memories.actions.steps import Outcome
from memories.drafts import refuse_credentials
from memories.models import Authority, Memory, Reason, Status


def approve_memory(
    actor: Actor, mid: str, version: int, reason: str = "", *, replace: bool = True
) -> Outcome:
    """Put exactly this version in force. Without `replace`, what it was to supersede stays current too."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        refuse_credentials("reason", reason)
        memory = _pending(reach, mid, version, "approve it")
        old = steps.waiting_to_replace(reach, memory) if replace else None
        if old:
            steps.require_governor(reach, old.domain_id, "approve a replacement of its memory")
            memory.supersedes_version = None
        _stand_alone(memory)
        memory.become(Reason.CURRENT)
        entry = steps.commit(unit, memory, Event.MEMORY_APPROVED, reason)
        if old:
            steps.take_over(unit, old, memory, reason)
    return Outcome(memory, entry)


def reject_memory(actor: Actor, mid: str, version: int, reason: str) -> Outcome:
    """The author is told the reason, in `init`."""
    with unit_of_work(actor) as unit:
        memory = _pending(reach_of(actor), mid, version, "reject it")
        steps.require_reason(reason)
        memory.become(Reason.REJECTED)
        return Outcome(memory, steps.commit(unit, memory, Event.MEMORY_REJECTED, reason))


def retire_memories(actor: Actor, mids: list[str], reason: str, *, replacement: str = "") -> list[Memory]:
    """Retire all of these or none, and return those that were not inactive already."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        steps.require_reason(reason)
        found = steps.lock_all(reach, [*mids, replacement])
        if not found.keys() >= set(mids):
            raise access.missing()
        successor = found.get(replacement)
        if replacement and (not successor or successor.status != Status.APPROVED or replacement in mids):
            raise Invalid("The replacement must be another memory, and current.", field="replacement")
        retired = [found[mid] for mid in dict.fromkeys(mids) if found[mid].status != Status.INACTIVE]
        for memory in retired:
            steps.require_writer(reach, memory)
            if successor and memory.status == Status.APPROVED:
                if Authority(successor.authority).rank > Authority(memory.authority).rank:
                    steps.require_governor(reach, memory.domain_id, "replace it with a lower authority")
                steps.replace(unit, memory, successor, reason)
            else:
                memory.become(Reason.RETIRED)
                steps.commit(unit, memory, Event.MEMORY_RETIRED, reason)
    return retired


def restore_memory(actor: Actor, mid: str, reason: str) -> Outcome:
    """Make an inactive memory current again. An expiry that has passed is cleared."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        memory = steps.lock(reach, mid)
        steps.require_governor(reach, memory.domain_id, "restore it")
        reach.require_open(memory.domain_id, None)
        steps.require_reason(reason)
        if memory.status != Status.INACTIVE:
            raise Conflict("Only an inactive memory can be restored.", code="wrong_status")
        memory.become(Reason.CURRENT)
        _stand_alone(memory)
        memory.superseded_by = None
        if memory.has_expired(reach.now):
            memory.expires_at = None
        return Outcome(memory, steps.commit(unit, memory, Event.MEMORY_RESTORED, reason))


def _pending(reach: Reach, mid: str, version: int, what: str) -> Memory:
    memory = steps.lock(reach, mid)
    steps.require_governor(reach, memory.domain_id, what)
    if memory.status != Status.PENDING:
        raise Conflict("This memory is no longer waiting for a decision.", code="wrong_status")
    if memory.version != version:
        raise Conflict("This memory has changed since you saw it. Read it again.", code="version_changed")
    return memory


def _stand_alone(memory: Memory) -> None:
    """Forget a replacement that was never carried out."""
    if memory.supersedes_version is not None:
        memory.supersedes = memory.supersedes_version = memory.supersedes_offset = None
