"""Shortens the content of several memories to one budget, so that a reply does not flood an agent."""

from collections.abc import Sequence

from memories.models import Memory
from memories.search.engine import Match
from memories.search.quotations import excerpt
from memories.statements import split

GAP = "\n[…]\n"


def allowance(lengths: Sequence[int], budget: int) -> int:
    """The most that any one memory may take: short ones stay whole, and long ones share what is left."""
    for index, length in enumerate(sorted(lengths)):
        share = budget // (len(lengths) - index)
        if length > share:
            return share
        budget -= length
    return max(lengths, default=0)


def opening(content: str, length: int) -> str:
    """The beginning of a text, up to the end of a statement if there is one within `length`."""
    if len(content) <= length:
        return content
    ends = [statement.end for statement in split(content[:length])[:-1]]
    return content[: ends[-1] if ends else length]


def beginning(memory: Memory, length: int) -> str:
    """The whole content, which `retired_spans` point into, or else the opening of what stands of it."""
    return memory.content if len(memory.content) <= length else opening(memory.live_text(GAP), length)


def matching(match: Match, weights: dict[str, float], length: int) -> str:
    """A memory's best passages that fit, in their order in the text."""
    content = match.memory.content
    if len(content) <= length:
        return content
    spans: list[tuple[int, int]] = []
    left = length + len(GAP)
    for passage in match.passages:
        left -= passage.stop - passage.start + len(GAP)
        if left < 0:
            break
        spans.append((passage.start, passage.stop))
    spans = sorted(spans) or excerpt(weights, match.hit, length)
    spans = [live for span in spans for live in match.memory.live_spans(*span)]
    return opening(GAP.join(content[start:stop] for start, stop in spans), length)
