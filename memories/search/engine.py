"""Ranks the memories that a caller may read. The index gives candidates; `access` has the last word."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from domains.access import Reach
from ledger.sql import AnyOf, Checked, prepared
from memories import access
from memories.models import Memory, Passage, Sharing, Shelf
from memories.reading import described
from memories.search import embedding, vectors
from memories.search.keywords import Keywords, Stock
from memories.search.meaning import Meaning
from memories.search.query import Query
from memories.search.quotations import Hit
from memories.search.scoring import blend, is_related
from memories.search.vectors import Candidate, Within

# How many passages each side puts forward at a depth of one. More by words does most for recall.
BY_MEANING, BY_WORDS = 15, 60
# Those passages rank so many memories well, and twice as many well enough to pick from by a condition.
RANKED_WELL = 10
# To look up so many passages that meet a condition, and compare them all, costs about as much.
AS_CHEAP = 500
# The most that one round looks deeper than the last.
DEEPER = 8


class Scored(NamedTuple):
    start: int
    stop: int
    score: float
    cosine: float
    coverage: float


@dataclass(frozen=True)
class Match:
    memory: Memory
    # Best first.
    passages: list[Scored]

    @property
    def hit(self) -> Hit:
        best = self.passages[0]
        text = self.memory.live_title, self.memory.live_content
        return Hit(*text, best.start, best.stop, best.score, best.cosine, best.coverage)


@dataclass(frozen=True)
class Ranking:
    # The idf of each of the query's terms.
    weights: dict[str, float]
    # Whether only keywords were used, because the embedding model could not be had.
    degraded: bool
    shelf_ids: list[int]
    # How far in the ledger the worker had embedded before any vector was read.
    embedded_to: int
    matches: list[Match]


def rank(reach: Reach, query: Query, *, exhaustive: bool = False) -> Ranking:
    """The best matches, best first. `exhaustive` scores every passage, which is exact and slow."""
    search = _Search(reach, query)
    matches = search.exact() if exhaustive else search.best()
    degraded = search.meaning.vector() is None
    return Ranking(search.keywords.weights, degraded, search.within.shelf_ids, search.embedded_to, matches)


@prepared
def _shelves(reach: Reach, domain_ids: list[str], owner_ids: list[str]) -> QuerySet[Shelf, tuple[int, ...]]:
    shelves = Shelf.objects.filter(AnyOf("domain_id", domain_ids), AnyOf("owner_id", owner_ids))
    return shelves.values_list("id", "passage_count", "term_count", embedding.reached(reach.organization_id))


@prepared
def _current(reach: Reach, mids: list[str]) -> QuerySet[Memory]:
    return described(access.readable_by_key(reach)).filter(access.is_current(reach.now), AnyOf("mid", mids))


class _Search:
    def __init__(self, reach: Reach, query: Query) -> None:
        self.reach, self.query = reach, query
        self.meaning = query.meaning or Meaning(query.text)
        owners = {Sharing.SHARED: "", Sharing.PRIVATE: reach.user_id}
        rows = _shelves(
            reach,
            [pk for pk in reach.readable_ids if query.domain_ids is None or pk in query.domain_ids],
            [owner for scope, owner in owners.items() if query.scope in (None, scope)],
        )
        shelves = [Stock._make(row[:-1]) for row in rows]
        self.embedded_to = rows[0][-1] if rows else 0
        self.within = Within([shelf.pk for shelf in shelves], sum(shelf.passage_count for shelf in shelves))
        self.keywords = Keywords(query.text, shelves)

    def best(self) -> list[Match]:
        return self._filtered() if self.query.condition else self._among(self.within)

    def _among(self, within: Within) -> list[Match]:
        """Looks deeper while the best passages are those of a few long memories."""
        depth = ceil(self.query.limit / RANKED_WELL)
        while True:
            ranked, is_all = self._best_passages(within, depth)
            matches = self._matches(ranked)
            if is_all or len(matches) == self.query.limit:
                return matches
            depth *= DEEPER

    def _filtered(self) -> list[Match]:
        """Picks from the best of all if the condition lets many by, or else searches only those few."""
        limit = self.query.limit
        depth = ceil(limit / RANKED_WELL)
        while True:
            ranked, is_all = self._best_passages(self.within, depth)
            passing = self._passing(ranked)
            trusted = islice(ranked, None if is_all else 2 * RANKED_WELL * depth)
            picked = {mid: ranked[mid] for mid in trusted if mid in passing}
            matches = self._matches(picked) if is_all or len(picked) >= limit else []
            if is_all or len(matches) == limit:
                return matches
            needed = ceil(limit / RANKED_WELL * len(ranked) / len(passing)) if passing else DEEPER * depth
            depth = min(max(needed, 2 * depth), DEEPER * depth)
            few = self._passages_that_pass(depth * AS_CHEAP + 1)
            if len(few) <= depth * AS_CHEAP:
                return self._among(Within(self.within.shelf_ids, len(few), few))

    def exact(self) -> list[Match]:
        every = self._passages_that_pass(None)
        return self._matches(self._by_memory(self._candidates(self.within, 0, every)))

    def _best_passages(self, within: Within, depth: int) -> tuple[dict[str, list[Scored]], bool]:
        """Those that each side puts forward, by memory, and whether they are all that are related."""
        by_meaning, by_words = BY_MEANING * depth, BY_WORDS * depth
        worded = self.keywords.best(by_words, within.passage_ids)
        also = [*worded, *self.query.just_embedded] if within.passage_ids is None else worded
        found = self._candidates(within, by_meaning, also)
        related = sum(each.is_near and is_related(each.cosine, 0) for each in found)
        return self._by_memory(found), related < by_meaning and len(worded) < by_words

    def _candidates(self, within: Within, nearest: int, also: list[int]) -> list[Candidate]:
        return vectors.candidates(self.reach.organization_id, self.meaning, within, nearest, also)

    @cached_property
    def _searchable(self) -> QuerySet[Memory]:
        return access.readable_by_key(self.reach).filter(access.is_current(self.reach.now))

    def _passing(self, mids: Collection[str]) -> set[str]:
        these = self._searchable.filter(AnyOf("mid", list(mids)), Checked(self.query.condition))
        return set(these.values_list("mid", flat=True))

    def _passages_that_pass(self, most: int | None) -> list[int]:
        passing = self._searchable.filter(self.query.condition, organization=self.reach.organization_id)
        passages = Passage.objects.filter(AnyOf("shelf", self.within.shelf_ids), memory__in=passing)
        return list(passages.values_list("pk", flat=True)[:most])

    def _matches(self, ranked: dict[str, list[Scored]]) -> list[Match]:
        matches: list[Match] = []
        mids, wanted = iter(ranked), self.query.limit
        while len(matches) < self.query.limit and (some := list(islice(mids, wanted))):
            memories = {memory.mid: memory for memory in _current(self.reach, some)}
            matches += [Match(memories[mid], ranked[mid]) for mid in some if mid in memories]
            wanted *= DEEPER
        return matches[: self.query.limit]

    def _by_memory(self, candidates: Sequence[Candidate]) -> dict[str, list[Scored]]:
        """Each memory with its related passages, best first."""
        if not candidates:
            return {}
        ids, _, _, _, lifts, cosines, _ = zip(*candidates, strict=True)
        keyword, coverage = self.keywords.of(ids)
        scores = blend(np.array(cosines), keyword, self.keywords.weights) * lifts
        grouped: dict[str, list[Scored]] = {}
        # Among equals, the newer passage comes first.
        rows = zip(scores.tolist(), candidates, coverage.tolist(), strict=True)
        for score, each, share in sorted(rows, reverse=True):
            if is_related(each.cosine, share):
                scored = Scored(each.start, each.stop, score, each.cosine, share)
                grouped.setdefault(each.mid, []).append(scored)
        return grouped
