"""Which statements recur: much the same words, with the same polarity, in several different memories."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from memories.facts import assertions
from memories.search.terms import terms

FEWEST_SOURCES, MOST_SOURCES = 3, 5
# All statements of a pattern have this many words in common, and those are this share of each one's words.
COMMON_WORDS, COMMON_SHARE = 4, 0.5
# Only the opening of a long memory is read.
OPENING = 2000

_NEGATION = re.compile(r"\b(?:no|not|never|cannot|without)\b|n['’]t\b", re.I)
_ADDRESS = re.compile(r"https?://\S+|\]\([^)\s]*\)")
# Every set of minutes repeats these, and they tell of nothing that happened.
_BOOKKEEPING = re.compile(
    r"\W*(?:attend\w+|present|participants|absent|apologies|chair|note.?taker|location|next meeting|date"
    r"|authors?|owners?|deciders|reviewers|from|to|cc|full changelog)[*_]*:",
    re.I,
)


class Said(NamedTuple):
    mid: str
    start: int
    end: int


@dataclass
class _Group:
    common: frozenset[str]
    longest: int
    negated: bool
    members: dict[str, Said]

    def admits(self, words: frozenset[str], negated: bool) -> bool:
        needed = max(COMMON_WORDS, COMMON_SHARE * max(self.longest, len(words)))
        return negated == self.negated and len(self.common & words) >= needed


def patterns(contents: dict[str, str]) -> list[list[Said]]:
    """Each pattern's latest statements, given the contents by mid, oldest first. Copies count once."""
    originals = {content: mid for mid, content in reversed(contents.items())}
    groups: list[_Group] = []
    by_word: dict[str, list[int]] = defaultdict(list)
    for said, words, negated in _statements((m, c) for m, c in contents.items() if originals[c] == m):
        shared = Counter(chain.from_iterable(by_word[word] for word in words))
        near = sorted((-count, number) for number, count in shared.items() if count >= COMMON_WORDS)
        if group := next((groups[n] for _, n in near if groups[n].admits(words, negated)), None):
            if group.members.setdefault(said.mid, said) == said:
                group.common, group.longest = group.common & words, max(group.longest, len(words))
        else:
            for word in words:
                by_word[word].append(len(groups))
            groups.append(_Group(words, len(words), negated, {said.mid: said}))
    # Memories that share several statements have one pattern, and not one for each.
    by_sources: dict[tuple[str, ...], list[Said]] = defaultdict(list)
    for group in groups:
        if len(group.members) >= FEWEST_SOURCES:
            latest = list(group.members.values())[-MOST_SOURCES:]
            by_sources[tuple(said.mid for said in latest)] += latest
    return list(by_sources.values())


def _statements(contents: Iterable[tuple[str, str]]) -> Iterator[tuple[Said, frozenset[str], bool]]:
    for mid, content in contents:
        found = assertions(content[:OPENING])
        for start, end, *_ in found[:-1] if len(content) > OPENING else found:
            text = _ADDRESS.sub(" ", content[start:end])
            words = frozenset(filter(str.isalpha, terms(text)))
            if len(words) >= COMMON_WORDS and not _BOOKKEEPING.match(text):
                yield Said(mid, start, end), words, bool(_NEGATION.search(text))
