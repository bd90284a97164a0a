"""`save`, its batch, and `update`."""

from typing import Any, cast

from django.utils import timezone
from pydantic import Field

from api import replies
from cerebro.errors import Refusal
from domains.actors import Actor
from memories import access, reading
from memories.actions.save import save_memories, save_memory
from memories.actions.steps import Outcome
from memories.actions.update import update_memory
from memories.drafts import Changes, Draft
from memories.models import Status
from memories.payloads import Payload

UNCHANGED = "unchanged"


class Batch(Payload):
    memories: list[Any] = Field(max_length=500, description="Payloads as for `save`. Each fails on its own.")


def save(actor: Actor, draft: Draft) -> replies.Save:
    return _saved(save_memory(actor, draft))


def save_batch(actor: Actor, batch: Batch) -> replies.Batch:
    parsed = [_draft(payload) for payload in batch.memories]
    outcomes = iter(save_memories(actor, [each for each in parsed if isinstance(each, Draft)]))
    results = [next(outcomes) if isinstance(each, Draft) else each for each in parsed]
    return {
        "results": [
            cast(replies.Error, each.body()) if isinstance(each, Refusal) else _saved(each)
            for each in results
        ]
    }


def update(actor: Actor, changes: Changes) -> replies.Update:
    outcome = update_memory(actor, changes)
    memory, changed = outcome.memory, outcome.changed
    return {
        **_written(
            outcome, reindexed=not {"title", "content", "status", "retired_spans"}.isdisjoint(changed)
        ),
        "updated_fields": changed,
        "references_saved": len(memory.references) if "references" in changed else UNCHANGED,
        "parent_mid": memory.parent_id if "parent_mid" in changed else UNCHANGED,
    }


def _draft(payload: object) -> Draft | Refusal:
    try:
        return Draft.parse(payload)
    except Refusal as refusal:
        return refusal


def _saved(outcome: Outcome) -> replies.Save:
    is_new = outcome.entry is not None
    return {**_written(outcome, reindexed=is_new), "duplicate": not is_new}


def _written(outcome: Outcome, *, reindexed: bool) -> replies.Written:
    memory = outcome.memory
    entry = outcome.entry or reading.last_entry(memory)
    embedding = "pending" if memory.status == Status.APPROVED else "skipped"
    return {
        "mid": memory.mid,
        "status": memory.status,
        "status_reason": memory.status_reason,
        "version": memory.version,
        "embedding_status": embedding if reindexed else UNCHANGED,
        "withheld": bool(memory.subject_id)
        and not access.consents(timezone.now()).filter(subject=memory.subject_id).exists(),
        "receipt": {"seq": entry.seq, "chain": entry.chain},
    }
