"""Answers in quotations, for agents and people alike."""

from dataclasses import dataclass, replace

from django.conf import settings

from domains.access import Reach
from memories.models import Memory
from memories.search import deep, engine, quotations
from memories.search.query import Query


@dataclass(frozen=True)
class Quoted:
    memory: Memory
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.memory.content[self.start : self.end]


@dataclass(frozen=True)
class Answer:
    quotations: list[Quoted]
    # The memories that were considered, best first.
    ranked: list[Memory]
    degraded: bool


def answer(reach: Reach, query: Query, max_chars: int) -> Answer:
    wanted = max(query.limit, deep.CANDIDATES) if settings.DEEP else query.limit
    ranking = engine.rank(reach, replace(query, limit=wanted))
    hits = [(match.memory, match.hit) for match in ranking.matches]
    degraded = ranking.degraded
    if settings.DEEP:
        reranked = deep.rerank(query.text, hits)
        hits, degraded = reranked or hits, degraded or reranked is None
    hits = hits[: query.limit]
    chosen = quotations.answer(ranking.weights, [hit for _, hit in hits], max_chars)
    ranked = [memory for memory, _ in hits]
    quoted = [
        Quoted(ranked[hit], *span)
        for hit, start, end in chosen
        for span in ranked[hit].live_spans(start, end)
    ]
    return Answer(quoted, ranked, degraded)
