"""Bringing back many memories at once, or what one used to say."""

import json

from cerebro.errors import Conflict, NotFound
from domains.access import Reach, reach_of
from domains.actors import Actor
from ledger.unit import unit_of_work
from memories import access
from memories.actions import steps
from memories.actions.decide import restore_memory
from memories.actions.save import save_memory
from memories.actions.steps import Outcome
from memories.actions.update import update_memory
from memories.drafts import Changes, Draft
from memories.models import IMMUTABLE_RULE, Memory, Reason, Status


def restore_memories(actor: Actor, mids: list[str], reason: str) -> list[Memory]:
    """Restore all of these that are inactive and not erased, or none."""
    with unit_of_work(actor):
        found = steps.lock_all(reach_of(actor), mids)
        if not found.keys() >= set(mids):
            raise access.missing()
        inactive = [each for each in found.values() if each.status == Status.INACTIVE]
        return [
            restore_memory(actor, each.mid, reason).memory
            for each in inactive
            if each.status_reason != Reason.ERASED
        ]


def is_frozen(reach: Reach, memory: Memory) -> bool:
    """Whether new wording takes a new memory."""
    too_old = reach.now >= memory.editable_until(reach.actor.organization)
    return too_old or memory.knowledge_type_id == IMMUTABLE_RULE


def restore_version(actor: Actor, mid: str, version: int, reason: str, *, latest: int) -> Outcome:
    """Say again what an old version said: as a new version, or, if the text is frozen, as a replacement.

    `latest` is the version that the actor compared it with.
    """
    with unit_of_work(actor):
        reach = reach_of(actor)
        steps.require_reason(reason)
        memory = steps.lock(reach, mid)
        if memory.version != latest:
            raise Conflict("This memory has changed since you saw it. Read it again.", code="version_changed")
        old = access.versions(reach).filter(mid=mid, version=version).exclude(content="").first()
        if old is None:
            raise NotFound("This memory has no such version, or its text was erased.", field="version")
        said = {name: getattr(old, name) for name in ("title", "content", "tags", "references")}
        said |= {"metadata": json.loads(old.metadata), "reason": reason}
        if not is_frozen(reach, memory):
            return update_memory(
                actor, Changes.parse({**said, "mid": mid, "clear_references": not old.references})
            )
        return save_memory(actor, Draft.parse({**successor_of(reach, memory), **said}))


def successor_of(reach: Reach, memory: Memory) -> dict[str, object]:
    """What a replacement takes over from a memory, as part of a `Draft`."""
    parent = access.readable(reach).filter(mid=memory.parent_id).values_list("mid", flat=True).first()
    return {
        "supersedes": memory.mid,
        "domain": reach.places[memory.domain_id].slug,
        "knowledge_type_id": memory.knowledge_type_id,
        "authority": memory.authority,
        "scope": memory.scope,
        "subject": memory.subject.name if memory.subject else "",
        "parent_mid": parent,
        "expires_at": memory.expires_at,
        "metadata": json.loads(memory.metadata),
    }
