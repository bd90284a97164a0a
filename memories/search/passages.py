"""Cut a memory into passages, each short enough for the embedding model to read whole."""

import re
from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from memories.search.terms import terms
from memories.statements import Statement, split

PASSAGE_TOKENS = 220
TITLE_TOKENS = 48
TITLE_WEIGHT = 2

# About what a subword tokenizer makes of a text, without depending on one model's vocabulary.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,8}|\d\d?|\S")


class Cut(NamedTuple):
    """The passage `content[start:end]`, and how often each term occurs in it and in the title."""

    start: int
    end: int
    terms: Counter[str]


def cut(title: str, content: str) -> list[Cut]:
    """Return passages of similar size that cover `content`, ending where statements end."""
    title_terms = terms(title) * TITLE_WEIGHT
    return [
        Cut(start, end, Counter(title_terms + terms(content[start:end]))) for start, end in _spans(content)
    ]


def embedding_text(title: str, content: str, start: int, end: int) -> str:
    """Return what the model reads for a passage. A long title is shortened, to leave the passage room."""
    tokens = list(_TOKEN.finditer(title))
    heading = title[: tokens[TITLE_TOKENS].start()] if len(tokens) > TITLE_TOKENS else title
    return f"{heading}\n{content[start:end]}"


def _spans(content: str) -> Iterator[tuple[int, int]]:
    total = len(_TOKEN.findall(content))
    pieces = list(_pieces(content, split(content))) if total > PASSAGE_TOKENS else []
    if not pieces:
        yield len(content) - len(content.lstrip()), len(content.rstrip())
        return
    target = total / ceil(total / PASSAGE_TOKENS)
    start, end, size = pieces[0]
    for piece_start, piece_end, tokens in pieces[1:]:
        if size >= target or size + tokens > PASSAGE_TOKENS:
            yield start, end
            start, size = piece_start, 0
        end, size = piece_end, size + tokens
    yield start, end


def _pieces(content: str, statements: list[Statement]) -> Iterator[tuple[int, int, int]]:
    for statement in statements:
        tokens = [token.span() for token in _TOKEN.finditer(content, statement.start, statement.end)]
        for first in range(0, len(tokens), PASSAGE_TOKENS):
            run = tokens[first : first + PASSAGE_TOKENS]
            yield run[0][0], run[-1][1], len(run)
