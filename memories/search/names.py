"""Whether a passage is about someone or somewhere other than a query names. Models hardly tell them apart."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from rapidfuzz import fuzz, process

from memories.search.terms import terms

# Out of 100. A name that is so like one of the passage's words is taken for a misspelling of it.
ALIKE = 75

_WORD = re.compile(r"[^\W\d_]+")
_ACRONYM = re.compile(r"\b[A-Z]{2,6}\b")


def names_in(text: str) -> set[str]:
    """The terms of the words that have a capital although they start no sentence."""
    words = (
        word for before, word in pairwise(text.split()) if word[0].isupper() and before[-1] not in ".?!:"
    )
    return {term for word in words for term in terms(word) if term.isalpha()}


def abbreviated(query: str, text: str) -> set[str]:
    """The terms of the query's names that the text has as initials, or in full: "UK", "United Kingdom"."""
    short = [acronym for acronym in _ACRONYM.findall(query) if _spelling(acronym, text)]
    long = [word for acronym in set(_ACRONYM.findall(text)) for word in _spelling(acronym, query)]
    return set(terms(" ".join(short + long)))


def _spelling(acronym: str, text: str) -> list[str]:
    """The words that it stands for. Two initials are found by chance too often, unless they are capitals."""
    words = _WORD.findall(text)
    initials = "".join(word[0].upper()[0] if len(acronym) > 2 else word[0] for word in words)
    return words[at : at + len(acronym)] if (at := initials.find(acronym)) >= 0 else []


def lacking(names: Iterable[str], passage: Sequence[str]) -> set[str]:
    return {
        name for name in names if not process.extractOne(name, passage, scorer=fuzz.ratio, score_cutoff=ALIKE)
    }


def are_swapped(lacked: Collection[str], query: Collection[str], passage: Sequence[str], text: str) -> bool:
    """Whether another name stands where the query has one of these: "Lyon depot" for "Porto depot"."""
    others = names_in(text).difference(query)
    return not _gaps(query, lacked).isdisjoint(_gaps(passage, others))


def _gaps(sequence: Iterable[str], names: Collection[str]) -> set[tuple[str, str]]:
    """Each term that comes just before or after a name, with "" on the name's side."""
    blanked = ("" if term in names else term for term in sequence)
    return {pair for pair in pairwise(blanked) if pair.count("") == 1}
