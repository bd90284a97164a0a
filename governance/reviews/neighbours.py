"""Which memories a batch of memories is worth comparing with.

A new memory meets only those before it. The later ones meet it in their turn, so no pair is compared twice.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from math import nan
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from domains.models import GLOBAL
from governance.screening import LOWEST_COSINE, NEIGHBOURS
from ledger import sql
from memories.models import IMMUTABLE_RULE, Embedding, Memory, Passage, Sharing, Shelf, Space, Status
from memories.search import spaces
from memories.search.keywords import Keywords
from memories.search.vectors import search_terms, uses_index

# Several passages may be of one memory, so more are fetched than there will be neighbours.
DEPTH = 2 * NEIGHBOURS
# One search of the HNSW index costs about as much as reading this many vectors.
ROWS_PER_SEARCH = 200
# PostgreSQL compares a vector with a whole shelf this many times in the time that reading the shelf takes.
SCANS_PER_READING = 12
# The most passages that look for neighbours in one matrix product, which bounds its memory.
AT_A_TIME = 256
# How much of a memory without vectors is looked up by its words.
KEYWORD_CHARACTERS = 2000
_ANY_PASSAGE = 2**31 - 1

_PACKED = """
    SELECT coalesce(string_agg(int4send(passage_id) || halfvec_send(vector), ''), '')
    FROM memories_embedding WHERE space_id = %s AND {column} = ANY(%s::integer[])
"""
_NEAREST = """
    SELECT own.passage_id, near.passage_id, near.cosine FROM memories_embedding AS own, LATERAL (
        SELECT passage_id, -({vector} <#> own.vector) AS cosine FROM memories_embedding
        WHERE space_id = {space} AND {shelf} = ANY(%s::integer[])
        ORDER BY {vector} <#> own.vector LIMIT {depth}
    ) AS near
    WHERE own.space_id = {space} AND own.passage_id = ANY(%s::integer[]) AND near.cosine >= %s
"""

# A passage, one that is near it, and their cosine.
type Near = tuple[int, int, float]


class Vectors(NamedTuple):
    ids: NDArray[np.int32]
    rows: NDArray[np.float32]


def neighbours(memories: Sequence[Memory]) -> dict[str, dict[str, float]]:
    """For each current, shared memory: the mids to compare it with, each with its cosine or NaN."""
    search = _Search(memories)
    found: dict[str, dict[str, float]] = {memory.mid: {} for memory in memories}
    by_place = defaultdict(list)
    for memory in memories:
        # A global rule binds every domain.
        by_place[None if memory.mid in search.rules else memory.domain_id].append(memory)
    near: list[Near] = []
    for domain_id, group in by_place.items():
        shelves = [shelf for shelf in search.shelves if domain_id in (None, shelf.domain_id)]
        found |= {m.mid: _by_keywords(m, shelves) for m in group if m.mid not in search.embedded}
        near += search.on_shelves(group, shelves)
    found |= search.by_memory(near)
    for mid, rules in search.among_rules().items():
        found[mid] |= rules
    for mid, original in _originals(memories):
        found[mid].setdefault(original, 1.0)
    return found


class _Search:
    def __init__(self, memories: Sequence[Memory]) -> None:
        organization_id = memories[0].organization_id
        self.memories = {memory.mid: memory for memory in memories}
        self.space = spaces.active_if_any()
        self.shelves = _shelves(organization_id)
        self.rules = {mid for (mid,) in _rules(organization_id)}
        self.embedded = defaultdict(list)
        for passage_id, mid in _embedded([*self.memories, *self.rules], self.space.pk) if self.space else ():
            self.embedded[mid].append(passage_id)

    def on_shelves(self, memories: list[Memory], shelves: list[Shelf]) -> Iterable[Near]:
        # Within a shelf, new passages get their ids in the order in which they commit.
        before = {
            passage_id: min(passages) if memory.version == 1 and len(shelves) == 1 else _ANY_PASSAGE
            for memory in memories
            if (passages := self.embedded.get(memory.mid))
            for passage_id in passages
        }
        if not (self.space and before):
            return ()
        shelf_ids, size = [shelf.pk for shelf in shelves], sum(shelf.passage_count for shelf in shelves)
        indexed = uses_index(self.space, size)
        searches = min(len(before), AT_A_TIME)
        if (searches * ROWS_PER_SEARCH < size) if indexed else (searches < SCANS_PER_READING):
            return _nearest(self.space, before, shelf_ids, indexed=indexed)
        return _exact(self.space, before, _vectors(self.space, "shelf_id", shelf_ids))

    def among_rules(self) -> dict[str, dict[str, float]]:
        found = {mid: dict.fromkeys(self.rules - {mid}, nan) for mid in self.memories.keys() - self.embedded}
        if self.space and (of_rules := [pk for mid in self.rules for pk in self.embedded.get(mid, ())]):
            before = {pk: _ANY_PASSAGE for mid in self.memories for pk in self.embedded.get(mid, ())}
            rules = _vectors(self.space, "passage_id", of_rules)
            found |= self.by_memory(list(_exact(self.space, before, rules)))
        return found

    def by_memory(self, near: list[Near]) -> dict[str, dict[str, float]]:
        if not (self.space and near):
            return {}
        owners = dict(_owners(list({passage_id for row in near for passage_id in row[:2]})))
        closest: dict[str, dict[str, float]] = defaultdict(dict)
        for own, other, cosine in sorted(near, key=lambda row: row[2]):
            # A passage may have been replaced meanwhile.
            if own in owners and other in owners and owners[own] != owners[other]:
                closest[owners[own]][owners[other]] = self.space.calibrated(cosine)
        return {
            mid: dict(nlargest(NEIGHBOURS, others.items(), key=lambda other: other[1]))
            for mid, others in closest.items()
        }


@sql.prepared
def _shelves(organization_id: str) -> QuerySet[Shelf]:
    return Shelf.objects.filter(organization_id=organization_id, owner_id="")


@sql.prepared
def _rules(organization_id: str) -> QuerySet[Memory, tuple[str]]:
    rules = Memory.objects.filter(knowledge_type=IMMUTABLE_RULE, status=Status.APPROVED.value)
    return rules.filter(organization=organization_id, domain__slug=GLOBAL).values_list("mid")


@sql.prepared
def _embedded(mids: list[str], space_id: int) -> QuerySet[Embedding, tuple[int, str]]:
    of_these = Embedding.objects.filter(sql.AnyOf("passage__memory", mids), space=space_id)
    return of_these.values_list("passage", "passage__memory")


@sql.prepared
def _owners(passage_ids: list[int]) -> QuerySet[Passage, tuple[int, str]]:
    return Passage.objects.filter(sql.AnyOf("id", passage_ids)).values_list("id", "memory")


def _vectors(space: Space, column: str, values: list[int]) -> Vectors:
    [(packed,)] = sql.run(_PACKED.format(column=column), [space.pk, values], binary=True)
    rows = np.frombuffer(packed, [("id", ">i4"), ("header", ">i4"), ("vector", ">f2", space.dimension)])
    # In two steps, which NumPy does twice as fast as one.
    return Vectors(rows["id"].astype(np.int32), rows["vector"].astype(np.float16).astype(np.float32))


def _exact(space: Space, before: dict[int, int], others: Vectors) -> Iterator[Near]:
    own = _vectors(space, "passage_id", list(before))
    for start in range(0, len(own.ids), AT_A_TIME):
        products = own.rows[start : start + AT_A_TIME] @ others.rows.T
        for passage_id, cosines in zip(own.ids[start:].tolist(), products, strict=False):
            close = np.flatnonzero(cosines >= LOWEST_COSINE)
            close = close[others.ids[close] < before[passage_id]]
            for at in close[np.argsort(-cosines[close], kind="stable")[:DEPTH]].tolist():
                yield passage_id, int(others.ids[at]), float(cosines[at])


def _nearest(space: Space, before: dict[int, int], shelf_ids: list[int], *, indexed: bool) -> Iterator[Near]:
    statement = _NEAREST.format(space=space.pk, depth=2 * DEPTH, **search_terms(space, indexed=indexed))
    rows = sql.run(statement, [shelf_ids, list(before), LOWEST_COSINE], binary=True)
    return (row for row in rows if row[1] < before[row[0]])


def _by_keywords(memory: Memory, shelves: list[Shelf]) -> dict[str, float]:
    keywords = Keywords(f"{memory.live_title}\n{memory.live_content[:KEYWORD_CHARACTERS]}", shelves)
    owners = {mid for _, mid in _owners(keywords.best(NEIGHBOURS + 1))}
    return dict.fromkeys(sorted(owners - {memory.mid}), nan)


@sql.prepared
def _firsts(hashes: list[str]) -> QuerySet[Memory, tuple[str, str, str]]:
    same = Memory.objects.filter(
        sql.AnyOf("content_hash", hashes), scope=Sharing.SHARED.value, status=Status.APPROVED.value
    )
    firsts = same.order_by("domain", "content_hash", "created_at").distinct("domain", "content_hash")
    return firsts.values_list("mid", "domain", "content_hash")


def _originals(memories: Sequence[Memory]) -> Iterator[tuple[str, str]]:
    """Pairs each memory with the first of the same content in its domain, whatever their titles."""
    originals = {row[1:]: row[0] for row in _firsts([memory.content_hash for memory in memories])}
    for memory in memories:
        if (original := originals.get((memory.domain_id, memory.content_hash), memory.mid)) != memory.mid:
            yield memory.mid, original
