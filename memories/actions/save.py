import hmac
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db.models import Q, QuerySet
from django.utils import timezone

from cerebro.errors import Conflict, Forbidden, Invalid, Refusal
from domains.access import Reach, reach_of
from domains.actors import Actor
from domains.models import Scope
from ledger import sql
from ledger.events import Event
from ledger.unit import Unit, unit_of_work
from memories import access
from memories.actions import statement_steps, steps, subjects
from memories.actions.steps import Outcome
from memories.drafts import Draft, json_text
from memories.facts import is_statement_id, mid_of
from memories.models import Memory, Reason, Sharing, Status
from memories.placeholders import is_placeholder

# Besides its text, domain, scope and links, these make two saves the same.
_COMPARED = ("knowledge_type_id", "authority", "tags", "references", "expires_at", "subject_id")


def save_memory(actor: Actor, draft: Draft) -> Outcome:
    with unit_of_work(actor, pipelined=True) as unit:
        reach = reach_of(actor)
        _take_turns(reach, [draft])
        return _save(unit, reach, draft)


def save_memories(actor: Actor, drafts: Sequence[Draft]) -> list[Outcome | Refusal]:
    """Save in one transaction. A draft that is refused leaves the others as they are."""
    results: list[Outcome | Refusal] = []
    with unit_of_work(actor, pipelined=True) as unit:
        reach = reach_of(actor)
        _take_turns(reach, drafts)
        steps.lock_all(reach, (mid_of(draft.supersedes) for draft in drafts if draft.supersedes))
        for draft in drafts:
            try:
                results.append(_save(unit, reach, draft))
            except Refusal as refusal:
                results.append(refusal)
    return results


def _take_turns(reach: Reach, drafts: Sequence[Draft]) -> None:
    """Wait for whoever is saving the same text, so that of two racing copies one finds the other."""
    keys = []
    for draft in drafts:
        with suppress(Refusal):  # `_save` refuses an unknown domain.
            keys.append(f"{reach.place(draft.domain).id} {draft.title}")
    if any(draft.subject for draft in drafts):
        sql.lock_names([subjects.turn(reach.organization_id)])
    sql.lock_names(keys)


def _save(unit: Unit, reach: Reach, draft: Draft) -> Outcome:
    """Every refusal comes before the first write, so a batch needs no savepoint for each draft."""
    memory = _build(reach, draft)
    if first := _attempted(reach.actor, draft, memory) or _same_as(reach, memory):
        return Outcome(first)
    old = _replaceable(reach, memory, draft.supersedes) if draft.supersedes else None
    trusted = not memory.is_rule or steps.stewards(reach, memory.domain_id)
    trusted &= not (old and old.is_rule) or reach.governs(old.domain_id)
    placeholder = is_placeholder(memory.title, memory.content)
    memory.become(steps.admission(memory, old, is_placeholder=placeholder, trusted=trusted))
    memory.settle(reach.now)
    if old and memory.status != Status.APPROVED:
        memory.supersedes_version = old.version
    subjects.keep(unit, memory.subject)
    entry = steps.commit(unit, memory, Event.MEMORY_SAVED, draft.reason)
    if old and memory.status == Status.APPROVED:
        steps.take_over(unit, old, memory, draft.reason)
    return Outcome(memory, entry)


def _build(reach: Reach, draft: Draft) -> Memory:
    place = reach.place(draft.domain)
    reach.require(Scope.READ_WRITE, place.id)
    reach.require_open(place.id)
    if draft.scope == Sharing.PRIVATE and not (reach.actor.user and reach.actor.user.is_agent):
        raise Forbidden("Only an agent has private memory. Save it as shared.", field="scope")
    now = timezone.now()
    memory = Memory(
        organization_id=reach.organization_id,
        domain_id=place.id,
        knowledge_type=access.knowledge_type(reach, draft.knowledge_type_id),
        author_id=reach.user_id,
        scope=draft.scope.value,
        authority=draft.authority.value,
        subject=subjects.named(reach.organization_id, draft.subject) if draft.subject else None,
        title=draft.title,
        content=draft.content,
        content_hash=Memory.hash_of(draft.content),
        tags=draft.tags,
        metadata=json_text(draft.metadata),
        references=[reference.model_dump(exclude_none=True) for reference in draft.references],
        parent_id=access.fetch(reach, draft.parent_mid, "parent_mid").mid if draft.parent_mid else None,
        supersedes_id=mid_of(draft.supersedes) or None,
        occurred_at=draft.occurred_at or now,
        created_at=now,
        updated_at=now,
        expires_at=draft.expires_at,
    )
    steps.require_shared_if_rule(memory)
    if memory.is_arc:
        raise steps.written_as_arc("knowledge_type_id")
    if is_statement_id(draft.supersedes):
        old = steps.lock(reach, mid_of(draft.supersedes), "supersedes")
        memory.supersedes_offset = statement_steps.find(old, draft.supersedes, "supersedes").start
    return memory


@sql.prepared
def _with_mid(mid: str) -> QuerySet[Memory]:
    return Memory.objects.filter(mid=mid)


def _attempted(actor: Actor, draft: Draft, new: Memory) -> Memory | None:
    """Name `new` after the request's key. If an earlier attempt saved it, that is returned as it then was.

    So a repeat finds it even if it was erased meanwhile. Without the key, the mid confirms no guess.
    """
    if not actor.idempotency_key:
        return None
    asked = f"{actor.user_id} {draft.model_dump()}"
    new.mid = f"mid_{hmac.digest(actor.idempotency_key.bytes, asked.encode(), 'sha256')[:12].hex()}"
    for saved in _with_mid(new.mid):
        first = saved.history.filter(version=1).first()
        return first.instance if first else saved  # One batch can hold a payload twice.
    return None


def _is_copy(reach: Reach, title: str, content_hash: str) -> Q:
    live = access.unexpired(reach.now) & ~Q(status=Status.INACTIVE)
    return live & Q(title=title, content_hash=content_hash)


@sql.prepared
def _with_text(reach: Reach, title: str, content_hash: str) -> QuerySet[Memory]:
    return access.readable_by_key(reach).filter(_is_copy(reach, title, content_hash))


def _beside(new: Memory, copies: Iterable[Memory]) -> list[Memory]:
    place = (new.domain_id, new.scope)
    return [
        each for each in copies if (each.domain_id, each.scope) == place and each.mid != new.supersedes_id
    ]


def _same_as(reach: Reach, new: Memory) -> Memory | None:
    """The memory that an earlier save of this payload made."""
    twins = _beside(new, _with_text(reach, new.title, new.content_hash))
    # What is withheld answers only to its author's very same payload, which tells them nothing new.
    withheld: list[Memory] = []
    if new.subject_id:
        copy = _is_copy(reach, new.title, new.content_hash)
        withheld = _beside(new, access.own_withheld(reach).filter(copy, subject=new.subject_id))
    for twin in (*twins, *withheld):
        same_part = not new.supersedes_id or twin.supersedes_offset == new.supersedes_offset
        if same_part and _as_asked(twin) == _as_asked(new) and _links_shown(reach, twin) == _links(new):
            return twin
    if twins:
        raise Conflict(
            f"{twins[0].mid} has this title and content already. Change it with cerebro_update.",
            code="duplicate",
            mid=twins[0].mid,
        )
    return None


def _as_asked(memory: Memory) -> list[object]:
    occurred_at = None if memory.occurred_at == memory.created_at else memory.occurred_at
    others = (getattr(memory, name) for name in _COMPARED)
    # As text, because to Python 1 and true are equal.
    metadata = json.dumps(json.loads(memory.metadata), sort_keys=True)
    return [occurred_at, metadata, *others]


def _links(memory: Memory) -> list[str | None]:
    return [memory.parent_id, memory.supersedes_id]


def _links_shown(reach: Reach, memory: Memory) -> list[str | None]:
    """A link that the caller may not follow must compare as none, or the answer would give it away."""
    return [
        mid if mid and access.readable_by_key(reach).filter(mid=mid).exists() else None
        for mid in _links(memory)
    ]


def _replaceable(reach: Reach, new: Memory, supersedes: str) -> Memory:
    mid = mid_of(supersedes)
    old = steps.lock(reach, mid, "supersedes")
    reach.require(Scope.READ_WRITE, old.domain_id, "supersedes")
    steps.require_governor_if_append_only(reach, old)
    if new.scope == Sharing.PRIVATE and old.scope != Sharing.PRIVATE:
        raise Invalid("A private memory can supersede only a private one.", field="supersedes")
    if new.has_expired(reach.now):
        raise Invalid("A replacement cannot have expired already. Give a later time.", field="expires_at")
    if old.status != Status.APPROVED:
        replaced = old.status_reason in (Reason.SUPERSEDED, Reason.MERGED)
        raise Conflict(
            f"{mid} is {Reason(old.status_reason).label.lower()}, and only a current memory can be replaced. "
            + ("Load it to find its successor." if replaced else "Save without `supersedes`."),
            code="already_superseded" if replaced else "not_current",
            field="supersedes",
        )
    if is_statement_id(supersedes):
        fact = statement_steps.find(old, supersedes, "supersedes")
        statement_steps.require_separable(old, fact, "supersedes")
    return old
