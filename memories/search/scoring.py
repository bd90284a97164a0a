"""Score passages: BM25, its blend with cosine similarity, and what counts as relevant."""

import math

import numpy as np
from numpy.typing import NDArray

K1 = 1.2
B = 0.75
VECTOR_SHARE = 0.6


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
    """Return each candidate's score, from 0 to 1. `cosine` is NaN where there is no vector."""
    words = keyword / (keyword.max(initial=0) or 1)
    meaning = np.where(np.isnan(cosine), words, cosine.clip(0, 1) / np.nanmax(cosine, initial=1e-6))
    return VECTOR_SHARE * meaning + (1 - VECTOR_SHARE) * words


def is_relevant(cosine: float, coverage: float) -> bool:
    """Whether a passage is close enough to the query to be given as an answer."""
    return coverage >= 0.4 if math.isnan(cosine) else cosine + coverage / 2 >= 0.5


def is_related(cosine: float, coverage: float) -> bool:
    """Whether a passage has anything to do with the query."""
    return coverage > 0 or cosine >= 0.15
