"""Group unit vectors by direction, and name groups of texts. Nothing here imports Django."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memories.search.terms import STOP_WORDS, terms

type Vectors = NDArray[np.float32]

MOST_GROUPS, TRIES, ROUNDS = 10, 2, 12
FEW, TRIES_AMONG_FEW = 200, 20
LABEL_WORDS = 4
_WORD = re.compile(r"[^\W\d_]{3,30}")
_ADDRESS = re.compile(r"https?://\S+")


def centres(vectors: Vectors) -> Vectors:
    """Spherical k-means, with the number of groups that separates them best. Needs four vectors."""
    random = np.random.default_rng(0)
    vectors = vectors[vectors[:, 0].argsort()]  # So that the order in which they come changes nothing.
    # A start is often unlucky among few vectors, and there more starts cost little.
    tries = TRIES if len(vectors) > FEW else TRIES_AMONG_FEW
    counts = range(2, min(MOST_GROUPS, len(vectors) // 2) + 1)
    tried = (_k_means(vectors, count, random) for count in counts for _ in range(tries))
    return max(tried, key=lambda found: _silhouette(vectors, nearest(vectors, found)))


def nearest(vectors: Vectors, centres: Vectors) -> NDArray[np.intp]:
    groups: NDArray[np.intp] = _products(vectors, centres).argmax(axis=1)
    return groups


def normalized(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit


def _k_means(vectors: Vectors, count: int, random: np.random.Generator) -> Vectors:
    found = vectors[[random.integers(len(vectors))]]
    while len(found) < count:
        distance = np.maximum(1 - _products(vectors, found).max(axis=1), 1e-6).astype(float) ** 2
        found = np.vstack([found, vectors[random.choice(len(vectors), p=distance / distance.sum())]])
    for _ in range(ROUNDS):
        before, found = found, normalized(_sums(vectors, nearest(vectors, found)))
        if np.array_equal(before, found):
            break
    return found


def _products(vectors: Vectors, others: Vectors) -> Vectors:
    """Not `@`: its threads take many times longer over small matrices when the processor is busy."""
    products: Vectors = np.vecdot(vectors[:, None], others)
    return products


def _sums(vectors: Vectors, groups: NDArray[np.intp]) -> Vectors:
    return np.array([vectors[groups == group].sum(axis=0) for group in np.unique(groups)])


def _membership(groups: NDArray[np.intp]) -> Vectors:
    """A row for each vector and a column for each group that is not empty."""
    membership: Vectors = (groups[:, None] == np.unique(groups)).astype(np.float32)
    return membership


def _silhouette(vectors: Vectors, groups: NDArray[np.intp]) -> float:
    """The mean cosine to a group is one product with the group's sum, so this takes linear time."""
    member = _membership(groups)
    if member.shape[1] < 2:
        return -1
    others = member.sum(axis=0) - member
    distance = 1 - (_products(vectors, _sums(vectors, groups)) - member) / np.maximum(others, 1)
    own, next_best = distance[member == 1], np.where(member == 1, np.inf, distance).min(axis=1)
    widths = (next_best - own) / np.maximum(np.maximum(own, next_best), 1e-6)
    return float(np.mean(widths * (others[member == 1] > 0)))


def telling_words(groups: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each group of texts, the words that are common in it and rare in the others."""
    counts = [Counter(word for text in texts for word in _words(text)) for texts in groups]
    everywhere, total = sum(counts, Counter[str]()), sum(map(len, groups))
    labels = []
    for texts, count in zip(groups, counts, strict=True):
        repeated = {word: n for word, n in count.items() if n > 1} or count
        weight = {w: n * math.log(n / len(texts) * total / everywhere[w]) for w, n in repeated.items()}
        by_stem: dict[tuple[str, ...], str] = {}
        for word in sorted(weight, key=lambda word: (-weight[word], word))[: LABEL_WORDS * 3]:
            by_stem.setdefault(tuple(terms(word)), word)
        labels.append(list(by_stem.values())[:LABEL_WORDS])
    return labels


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_ADDRESS.sub(" ", text.lower()))) - STOP_WORDS
