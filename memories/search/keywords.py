"""The keyword side of a search: the exact BM25 score of every passage that holds a word of the query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memories.models import Shelf
from memories.search import postings
from memories.search.scoring import idf, saturation
from memories.search.terms import query_terms


class Stock(NamedTuple):
    """What BM25 needs of a shelf, without the cost of a model instance."""

    pk: int
    passage_count: int
    term_count: int


class Keywords:
    def __init__(self, text: str, shelves: Sequence[Shelf | Stock]) -> None:
        passage_count = sum(shelf.passage_count for shelf in shelves)
        mean_length = sum(shelf.term_count for shelf in shelves) / (passage_count or 1)
        lists = postings.read(query_terms(text), [shelf.pk for shelf in shelves])
        self.weights = {term: idf(passage_count, len(found)) for term, found in lists.items()}

        every = np.frombuffer(b"".join(found.data for found in lists.values()), postings.POSTING)
        weight = np.repeat(list(self.weights.values()), [len(found) for found in lists.values()])
        self._ids, places = np.unique(every["passage"], return_inverse=True)
        self._scores = np.bincount(places, weight * saturation(every["count"], every["length"], mean_length))
        self._coverage = np.bincount(places, weight) / (sum(self.weights.values()) or 1)

    def __len__(self) -> int:
        return len(self._ids)

    def best(self, depth: int, among: Sequence[int] | None = None) -> list[int]:
        ids, scores = self._ids, self._scores
        if among is not None:
            kept = np.isin(ids, among)
            ids, scores = ids[kept], scores[kept]
        chosen = ids[np.argpartition(-scores, depth)[:depth]] if len(ids) > depth else ids
        return list(chosen.tolist())

    def of(self, passage_ids: Sequence[int]) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Each passage's score, and the share of the query's weight that it holds."""
        if not len(self):
            return np.zeros(len(passage_ids)), np.zeros(len(passage_ids))
        ids = np.array(passage_ids, self._ids.dtype)
        places = np.searchsorted(self._ids, ids).clip(max=len(self) - 1)
        holds_any = self._ids[places] == ids
        return self._scores[places] * holds_any, self._coverage[places] * holds_any
