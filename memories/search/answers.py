"""Answers in quotations, for agents and people alike."""

from dataclasses import dataclass, replace

from django.conf import settings

from domains.access import Reach
from memories.models import Memory
from memories.search import deep, embedding, engine, quotations
from memories.search.query import Query

NOTHING = "Nothing is stored on this."
INCOMPLETE = "Nothing was found, but not everything could be searched by its meaning. Ask again later."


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

    @property
    def without_quotations(self) -> str:
        """What to say if there are none."""
        return INCOMPLETE if self.degraded else NOTHING


def answer(reach: Reach, query: Query, max_chars: int) -> Answer:
    """It says that nothing is stored only once the latest saves have been searched by their meaning too."""
    deeper = replace(query, limit=max(query.limit, deep.CANDIDATES)) if settings.DEEP else query
    ranking = engine.rank(reach, deeper)
    found = _quoting(ranking, query, max_chars)
    if found.quotations or ranking.degraded or not ranking.shelf_ids:
        return found
    if not (latest := embedding.changed_after(reach.organization_id, ranking.embedded_to, ranking.shelf_ids)):
        return found
    if (embedded := embedding.ahead_of_worker([mid for (mid,) in latest])) is None:
        return replace(found, degraded=True)
    # Even if none was left to embed: the worker, or another search, may have done so since the ranking.
    return _quoting(engine.rank(reach, replace(deeper, just_embedded=embedded)), query, max_chars)


def _quoting(ranking: engine.Ranking, query: Query, max_chars: int) -> Answer:
    hits = [(match.memory, match.hit) for match in ranking.matches]
    degraded = ranking.degraded
    if settings.DEEP:
        reranked = deep.rerank(query.text, hits)
        hits, degraded = reranked or hits, degraded or reranked is None
    hits = hits[: query.limit]
    chosen = quotations.answer(query.text, ranking.weights, [hit for _, hit in hits], max_chars)
    ranked = [memory for memory, _ in hits]
    quoted = [
        Quoted(ranked[hit], *span)
        for hit, start, end in chosen
        for span in ranked[hit].live_spans(start, end)
    ]
    return Answer(quoted, ranked, degraded)
