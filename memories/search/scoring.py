"""Score passages: BM25, its blend with cosine similarity, and what counts as relevant.

`weights` is always the idf of each query term, in the query's order. `coverage` is the share of that
weight which a passage holds. A cosine is NaN for a passage without a vector.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from memories.search.terms import identifier_terms, names_another, unspaced_terms

K1 = 0.9
B = 0.75
KEYWORD_GAIN = 0.35

# These are cosines, for a model that gives unrelated texts about 0.
RELATED = 0.15
RELEVANT = 0.29
RELEVANT_WITHOUT_WORDS = 0.6
PHRASE_CREDIT = 0.1
COST_OF_RARE_WORDS = 0.004
COST_OF_NAMES = 0.2
ASSUMED_WITH_ALL_WORDS = 0.7
# A passage with fewer terms has had little occasion to use the query's words.
FULL_PASSAGE = 15
# To an English model all Chinese looks alike, so in scripts without spaces the words have more say.
UNSPACED_SAY = 0.5
UNSPACED_COVERAGE = 0.2


def idf(passage_count: int, matching: int) -> float:
    """Return the weight of a term that `matching` of the passages hold. It is always positive."""
    return math.log(1 + (max(passage_count - matching, 0) + 0.5) / (matching + 0.5))


def saturation(tf: NDArray[np.number], length: NDArray[np.number], mean_length: float) -> NDArray[np.float32]:
    """Return BM25's factor for each posting, to be multiplied by its term's idf."""
    count = tf.astype(np.float32)
    damping = length.astype(np.float32) * (K1 * B / max(mean_length, 1)) + K1 * (1 - B)
    return count * (K1 + 1) / (count + damping)


def blend(
    cosine: NDArray[np.floating], keyword: NDArray[np.floating], weights: dict[str, float]
) -> NDArray[np.floating]:
    """Return each candidate's score, from 0 to 1: its cosine, lifted by its BM25 score.

    Keywords fill the room that the best cosine leaves below 1, so the balance holds for a model whose
    cosines are all high. Only the best of each side is consulted, so weak candidates change no score.
    """
    best = float(np.nanmax(cosine, initial=0))
    # Until it is embedded, a passage is taken to be as close in meaning as it is in words.
    meaning = np.where(np.isnan(cosine), best * keyword / (keyword.max(initial=0) or 1), cosine)
    words = np.tanh(KEYWORD_GAIN * keyword / (math.hypot(*weights.values()) or 1))
    # A model can hardly tell INC-2041 from INC-2014, so identifiers hand the decision to the keywords.
    exact = _share(identifier_terms(weights), weights)
    exact += UNSPACED_SAY * _share(unspaced_terms(weights), weights)
    scores: NDArray[np.floating] = (1 - exact) * (meaning + (1 - best) * words) + exact * words
    return scores.clip(0, 1)


def is_related(cosine: float, coverage: float) -> bool:
    """Whether a passage has anything to do with the query."""
    return coverage > 0 or cosine >= RELATED


def is_relevant(cosine: float, coverage: float, weights: dict[str, float], passage: Sequence[str]) -> bool:
    """Whether a passage, given as its terms in order, is close enough to the query to be an answer.

    The more telling the query's words that it lacks, the closer in meaning it must be. In a small
    store no word is telling and chance matches are few, so the bar is low.
    """
    missing = weights.keys() - passage
    if weights and not missing:
        return True
    if _share(identifier_terms(weights) & missing, weights) > 0.5 or names_another(weights, passage):
        return False
    if coverage < UNSPACED_COVERAGE * _share(unspaced_terms(weights), weights) and unspaced_terms(passage):
        return False
    if math.isnan(cosine):
        cosine = ASSUMED_WITH_ALL_WORDS * (len(weights) - len(missing)) / (len(weights) or 1)
    shares_phrase = not set(pairwise(weights)).isdisjoint(pairwise(passage))
    rarity = max(weights.values(), default=0) * math.hypot(*weights.values())
    at_stake = min(COST_OF_RARE_WORDS * rarity, RELEVANT_WITHOUT_WORDS - RELEVANT)
    lack = (1 - coverage) * min(len(passage) / FULL_PASSAGE, 1)
    return cosine + PHRASE_CREDIT * shares_phrase >= RELEVANT + at_stake * lack


def can_do_without(names: set[str], cosine: float, weights: dict[str, float]) -> bool:
    """Whether a passage is close enough in meaning to answer a query whose names it lacks."""
    return cosine >= RELEVANT + COST_OF_NAMES * _share(names, weights)


def _share(some: set[str], weights: dict[str, float]) -> float:
    return sum(weights.get(term, 0) for term in some) / (sum(weights.values()) or 1)
