"""The optional second look at a search's best candidates, by a cross-encoder."""

import logging
from functools import cache

from django.conf import settings

from memories.models import Memory
from memories.search.embedders import ModelUnavailable
from memories.search.quotations import Hit
from memories.search.rerank import CANDIDATES, Reranker

__all__ = ["CANDIDATES", "download", "rerank", "reranker"]

logger = logging.getLogger(__name__)


def download() -> None:
    Reranker(settings.MODEL_FOLDER, download=True)


@cache
def reranker() -> Reranker | None:
    try:
        return Reranker(settings.MODEL_FOLDER, download=False)
    except ModelUnavailable as error:
        logger.warning("Searching without reranking. %s", error)
        return None


def rerank(query: str, hits: list[tuple[Memory, Hit]]) -> list[tuple[Memory, Hit]] | None:
    """The hits in their new order, with their new scores, or None if the model cannot be had."""
    if (model := reranker()) is None:
        return None
    best, rest = hits[:CANDIDATES], hits[CANDIDATES:]
    scores = model.rescore(query, [hit for _, hit in best])
    rescored = [
        (memory, hit._replace(score=score)) for (memory, hit), score in zip(best, scores, strict=True)
    ]
    return sorted(rescored, key=lambda pair: -pair[1].score) + rest
