"""Choose the quotations that answer a query: whole statements, with what qualifies them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from memories.search import names
from memories.search.context import Surroundings
from memories.search.scoring import can_do_without, is_relevant
from memories.search.terms import plainly_cased, terms

MEMORIES_QUOTED = 3
# A further memory is quoted only if it scores nearly as well as the first.
RUNNER_UP_SHARE = 0.88
SHORT_MEMORY = 400
# The characters to aim for, from the first memory and from each further one.
FIRST_LENGTH = 520
FURTHER_LENGTH = 250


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


def answer(query: str, weights: dict[str, float], hits: Sequence[Hit], max_chars: int) -> list[Quotation]:
    """Return quotations in the order of the hits, or none when nothing relevant is stored.

    They fit `max_chars`, unless the best statement and its conditions alone are longer: to cut those
    could invert their meaning, and to leave them out would say that nothing is stored.
    """
    quotations: list[Quotation] = []
    for index, hit in enumerate(hits[:MEMORIES_QUOTED]):
        if quotations and hit.score < RUNNER_UP_SHARE * hits[quotations[0].hit].score:
            break
        if not _answers(query, weights, hit):
            continue
        length = FURTHER_LENGTH if quotations and len(hit.content) > SHORT_MEMORY else FIRST_LENGTH
        spans = excerpt(weights, hit, min(length, max_chars))
        if not quotations or _length(spans) <= max_chars:
            quotations += [Quotation(index, *span) for span in spans]
            max_chars -= _length(spans)
    return quotations


def _answers(query: str, weights: dict[str, float], hit: Hit) -> bool:
    text = hit.content[hit.start : hit.end]
    passage = terms(hit.title) + terms(text)
    if not is_relevant(hit.cosine, hit.coverage, weights, passage):
        return False
    lacked = names.lacking(names.names_in(plainly_cased(query)) & weights.keys(), passage)
    if lacked:
        lacked -= names.abbreviated(query, f"{hit.title}\n{text}")
    if not lacked:
        return True
    return can_do_without(lacked, hit.cosine, weights) and not names.are_swapped(
        lacked, weights, passage, text
    )


def excerpt(weights: dict[str, float], hit: Hit, length: int) -> list[tuple[int, int]]:
    """Return all of a memory that fits `length`, or else its best statements, each in its context."""
    whole = [(len(hit.content) - len(hit.content.lstrip()), len(hit.content.rstrip()))]
    if _length(whole) <= length:
        return whole
    near = Surroundings(hit.content, hit.start, hit.end)
    ranked = _best_first(weights, hit.title, near)
    if not ranked:  # The passage is nothing but ruled lines.
        return []
    # An exception need not be worded as one, so the best statement's paragraph stays whole if it can.
    chosen = near.context(*near.paragraph(ranked[0]))
    if _length(near.spans(chosen)) > length:
        chosen = near.context(ranked[0])
    for index in ranked:
        wider = chosen if index in chosen else chosen | near.context(index)
        if _length(near.spans(wider)) > length:
            break
        chosen = wider
    return near.spans(chosen)


def _best_first(weights: dict[str, float], title: str, near: Surroundings) -> list[int]:
    """Rank a passage's statements by the query words that they add to the title.

    Among equals, those that follow the best come first. So when the title is the question, or only the
    meaning matched, the passage is quoted from its beginning. If the best has every word, earlier
    paragraphs that have none are left out.
    """
    sought = weights.keys() - terms(title)
    scores = {
        index: math.fsum(weights[term] for term in sought.intersection(terms(near.texts[index])))
        for index in near.inside
    }
    best = max(scores, key=scores.__getitem__, default=0)
    first = near.paragraph(best)[0] if scores and sought <= set(terms(near.texts[best])) else 0
    kept = (index for index in scores if scores[index] or index >= first)
    return sorted(kept, key=lambda index: (-scores[index], index < best, abs(index - best)))


def _length(spans: list[tuple[int, int]]) -> int:
    return sum(end - start for start, end in spans)
