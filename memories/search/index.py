"""Keeps the index true to the current memories, in the transaction that changes them.

So the very next request finds a memory by its words. Vectors follow from the worker.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ledger import sql
from memories.models import Authority, Embedding, Memory, Passage, Sharing, Shelf, Status
from memories.search import postings
from memories.search.passages import cut

# What each step down in authority, and the whole range of type priorities, takes off a score.
AUTHORITY_STEP, PRIORITY_RANGE = 0.01, 0.02

_ADJUST_SHELF = """
    INSERT INTO memories_shelf AS shelf
        (organization_id, domain_id, owner_id, passage_count, term_count, ever_added)
    VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT (domain_id, owner_id) DO UPDATE SET
        passage_count = shelf.passage_count + excluded.passage_count,
        term_count = shelf.term_count + excluded.term_count,
        ever_added = shelf.ever_added + excluded.ever_added
    RETURNING id, ever_added,
        array(SELECT nextval('memories_passage_id_seq') FROM generate_series(1, %s::integer))
"""
_MOVE_VECTORS = """
    UPDATE memories_embedding SET shelf_id = passage.shelf_id
    FROM memories_passage AS passage WHERE passage.id = passage_id AND passage.id = ANY(%s::integer[])
        AND memories_embedding.shelf_id <> passage.shelf_id
"""

# A domain, and the agent whose private memories these are, if they are private.
type Readers = tuple[str, str]


def sync(changed: Sequence[Memory]) -> None:
    memories = {memory.mid: memory for memory in changed}
    held = _held([mid for mid, memory in memories.items() if memory.version > 1])
    leaving: dict[Readers, list[Passage]] = defaultdict(list)
    arriving: dict[Readers, list[Passage]] = defaultdict(list)
    for mid, memory in memories.items():
        before = held.get(mid, [])
        wanted = memory.status == Status.APPROVED
        same_text = bool(before) and before[0].text_version == memory.text_version
        if before:
            shelved = (before[0].shelf.domain_id, before[0].shelf.owner_id)
            if wanted and same_text and (shelved, before[0].lift) == (_readers(memory), _lift(memory)):
                continue
            leaving[shelved] += before
        if wanted:
            arriving[_readers(memory)] += _passages(memory, before if same_text else [])
    if leaving or arriving:
        _reshelve(changed[0].organization_id, leaving, arriving)


def lock_passages(mids: list[str]) -> None:
    """Before `remove_ahead`, whose order is that of the shelves: the worker locks them by id."""
    list(
        Passage.objects.filter(sql.AnyOf("memory", mids)).order_by("id").select_for_update().values_list("id")
    )


def remove_ahead(organization_id: str, mids: list[str]) -> None:
    """For a large erasure, before `sync`: it needs the shelves' locks before it takes the ledger's."""
    leaving: dict[Readers, list[Passage]] = defaultdict(list)
    for passages in _held(mids).values():
        leaving[passages[0].shelf.domain_id, passages[0].shelf.owner_id] += passages
    _reshelve(organization_id, leaving, defaultdict(list))


def send_vectors_ahead(moved: Sequence[Memory]) -> None:
    """For a large move, before `sync`: each vector is slow to index anew, and that needs no shelf's lock."""
    arriving = defaultdict(list)
    for memory in moved:
        arriving[_readers(memory)].append(memory.mid)
    empty = {"passage_count": 0, "term_count": 0, "ever_added": 0}
    for (domain_id, owner_id), mids in arriving.items():
        if passages := [passage.pk for held in _held(mids).values() for passage in held]:
            shelf, _ = Shelf.objects.get_or_create(
                empty, organization_id=moved[0].organization_id, domain_id=domain_id, owner_id=owner_id
            )
            Embedding.objects.filter(sql.AnyOf("passage", passages)).update(shelf=shelf)


def _held(mids: list[str]) -> dict[str, list[Passage]]:
    held = defaultdict(list)
    if mids:
        # Locked in the order in which the worker locks them to store their vectors.
        passages = Passage.objects.filter(sql.AnyOf("memory", mids)).select_related("shelf").order_by("id")
        for passage in passages.select_for_update(of=["self"]):
            held[passage.memory_id].append(passage)
    return held


def _readers(memory: Memory) -> Readers:
    return memory.domain_id, memory.author_id if memory.scope == Sharing.PRIVATE else ""


def _lift(memory: Memory) -> float:
    priority = memory.knowledge_type.priority / 100
    return 1 - AUTHORITY_STEP * Authority(memory.authority).rank - PRIORITY_RANGE * (1 - priority)


def _passages(memory: Memory, unchanged: list[Passage]) -> list[Passage]:
    """Passages whose text is unchanged keep their ids, and so their vectors."""
    parts: list[tuple[Any, ...]] = [(each.pk, each.start, each.stop, each.terms) for each in unchanged] or [
        (None, start, stop, postings.pack_terms(terms))
        for start, stop, terms in cut(memory.live_title, memory.live_content)
    ]
    shared = {
        "organization_id": memory.organization_id,
        "memory_id": memory.mid,
        "text_version": memory.text_version,
        "lift": _lift(memory),
    }
    return [Passage(id=pk, start=start, stop=stop, terms=terms, **shared) for pk, start, stop, terms in parts]


def _reshelve(
    organization_id: str, leaving: dict[Readers, list[Passage]], arriving: dict[Readers, list[Passage]]
) -> None:
    old = [passage for passages in leaving.values() for passage in passages]
    new = [passage for passages in arriving.values() for passage in passages]
    kept = [passage.pk for passage in new if passage.pk]
    # Adjusting a shelf locks it, which lets one writer at a time at its postings.
    for readers in sorted(leaving.keys() | arriving.keys()):
        out, into = leaving[readers], arriving[readers]
        terms = sum(map(postings.length_of, into)) - sum(map(postings.length_of, out))
        fresh = [passage for passage in into if not passage.pk]
        counts = [len(into) - len(out), terms, len(into), len(fresh)]
        [(shelf_id, ever_added, ids)] = sql.run(_ADJUST_SHELF, [organization_id, *readers, *counts])
        for passage, pk in zip(fresh, ids, strict=True):
            passage.pk = pk
        for position, passage in enumerate(into, start=ever_added - len(into)):
            passage.shelf_id, passage.block = shelf_id, position // postings.BLOCK

    if old:
        postings.remove(organization_id, old)
        old_ids = [passage.pk for passage in old]
        Passage.objects.filter(sql.AnyOf("id", old_ids)).delete()
        Embedding.objects.filter(sql.AnyOf("passage", list(set(old_ids) - set(kept)))).delete()
    if new:
        sql.insert(new)
        postings.add(organization_id, new)
    if kept:
        sql.send(_MOVE_VECTORS, [kept])
