"""Choose the quotations that answer a query."""

from collections.abc import Sequence
from typing import NamedTuple

from memories.search.scoring import is_relevant
from memories.statements import split_around


class Hit(NamedTuple):
    """A memory, and the offsets and scores of its best passage."""

    title: str
    content: str
    start: int
    end: int
    score: float
    cosine: float
    coverage: float


class Quotation(NamedTuple):
    """`hits[hit].content[start:end]`."""

    hit: int
    start: int
    end: int


def answer(weights: dict[str, float], hits: Sequence[Hit], max_chars: int) -> list[Quotation]:
    """Return quotations in the order of the hits, or none when nothing relevant is stored."""
    quotations: list[Quotation] = []
    for index, hit in enumerate(hits[:3]):
        near = split_around(hit.content, hit.start, hit.end, 500)
        inside = [each for each in near if each.end > hit.start and each.start < hit.end]
        if inside and is_relevant(hit.cosine, hit.coverage):
            max_chars -= inside[-1].end - inside[0].start
            if max_chars >= 0 or not quotations:
                quotations.append(Quotation(index, inside[0].start, inside[-1].end))
    return quotations
