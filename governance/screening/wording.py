"""Compare the words and values of two statements, forgiving slips of the keyboard."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from functools import lru_cache, partial
from textwrap import shorten
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from governance.screening.claims import Claim, Token
from governance.screening.values import Value
from governance.screening.vocabulary import ALTERNATIVES, COUNTERPARTS, MODALS, NEGATING_PREFIXES

# The share of two statements' tokens that must stand in the same order for one to be patterned on the other.
PARALLEL = 0.6
LONGEST_QUOTATION = 120

_LETTERS = re.compile(r"\w+")


def absent(words: Set[str], others: Set[str]) -> set[str]:
    """Return the `words` that are not among `others`, even misspelt or negated by a prefix."""
    spare = others - words
    own = set(words).difference(others, *map(negated_by, spare))
    by_initial = defaultdict(list)
    for other in spare:
        by_initial[other[0]].append(other)
    return {
        word
        for word in own
        if spare.isdisjoint(negated_by(word)) and not any(map(partial(_misspells, word), by_initial[word[0]]))
    }


def _misspells(word: str, other: str) -> bool:
    if word[0] != other[0] or not (word + other).isalpha():
        return False
    shortest = min(len(word), len(other))
    if len(word) == len(other) and shortest < 7:
        # One other letter in a short word makes another word: Maria and Marta.
        return shortest > 3 and _transposes(word, other)
    return shortest > 4 and OSA.distance(word, other) == 1


def is_retyped(x: Claim, y: Claim) -> bool:
    """Whether two statements differ by slips alone, including those that defeat the stemmer."""
    left, right = _LETTERS.findall(x.wording), _LETTERS.findall(y.wording)
    return len(left) == len(right) and all(
        word == other or _misspells(word, other) or _transposes(word, other)
        for word, other in zip(left, right, strict=True)
    )


def _transposes(word: str, other: str) -> bool:
    has_same_letters = len(word) > 2 and word.isalpha() and sorted(word) == sorted(other)
    return has_same_letters and OSA.distance(word, other) <= (2 if len(word) > 6 else 1)


@lru_cache(maxsize=20_000)
def negated_by(word: str) -> frozenset[str]:
    """Return the words of which this may be the opposite: "paid" for "unpaid", "on" for "off"."""
    plain = (word.removeprefix(prefix) for prefix in NEGATING_PREFIXES if word.startswith(prefix))
    return frozenset(stem for stem in plain if len(stem) > 3) | COUNTERPARTS.get(word, frozenset())


def unmatched(mine: Iterable[Value], theirs: Collection[Value]) -> list[Value]:
    return [value for value in mine if not any(map(value.equals, theirs))]


def are_alternatives(mine: Set[str], theirs: Set[str]) -> bool:
    """Whether each side names an environment, plan, region or the like that the other does not."""
    only_mine, only_theirs = mine - theirs, theirs - mine
    return any(only_mine & group and only_theirs & group for group in ALTERNATIVES)


def reversals(claim: Claim, other: Claim) -> list[Token]:
    """Return the tokens that turn `claim` round, relative to the plain form of what both say."""
    spare = other.keys - claim.keys
    return [
        token
        for token in claim.tokens
        if token.role == "negation"
        or (token.opposite and (token.key in other.words or token.key in MODALS))
        or (token.key not in other.keys and not spare.isdisjoint(negated_by(token.key)))
    ]


def are_opposed(x: Claim, y: Claim) -> bool:
    return (len(reversals(x, y)) + len(reversals(y, x))) % 2 == 1


class Swap(NamedTuple):
    """Tokens of one statement, in whose place the other has different ones."""

    mine: list[Token]
    theirs: list[Token]


def swaps(x: Claim, y: Claim) -> list[Swap] | None:
    """Return where one statement replaces words of the other, or None if it is not patterned on it."""
    left, right = [token.key for token in x.tokens], [token.key for token in y.tokens]
    blocks = LCSseq.editops(left, right).as_matching_blocks()
    if 2 * sum(block.size for block in blocks) < PARALLEL * (len(left) + len(right)):
        return None
    only_x, only_y = absent(x.words, y.words), absent(y.words, x.words)
    found, i, j = [], 0, 0
    for block in blocks:
        mine, theirs = x.tokens[i : block.a], y.tokens[j : block.b]
        if any(token.key in only_x for token in mine) and any(token.key in only_y for token in theirs):
            found.append(Swap(mine, theirs))
        i, j = block.a + block.size, block.b + block.size
    return found


def quote(claim: Claim, first: Token | Value, last: Token | Value) -> str:
    return " ".join(claim.text[first.start : last.end].split())


def contrast(x: Claim, y: Claim) -> str:
    """Return a reason that quotes both statements."""
    mine, theirs = (shorten(claim.text, LONGEST_QUOTATION, placeholder="…").rstrip(".") for claim in (x, y))
    return f"One says “{mine}”, the other “{theirs}”."
