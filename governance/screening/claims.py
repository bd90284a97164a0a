"""Analyse a memory into claims: each statement's words, names, values and polarity, worked out on demand."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from governance.screening.citations import quotations
from governance.screening.values import URL, VALUE_WORDS, Value, values
from governance.screening.vocabulary import BEFORE, COPULAS, FILLERS, KEEP, MEANINGS, MODALS, NEGATIONS
from memories.search.terms import STOP_WORDS, terms
from memories.statements import Statement, split

# Up to this many characters a memory is about one thing, so its embedding speaks for each of its statements.
BRIEF = 240

_WORD = re.compile(URL.pattern + r"|[^\s!-/:-@\[-`{-~“”‘’—–…]+(?:(?:['’._/@]|-(?=[a-z-]{0,20}\d))\w+)*")
_IDENTIFIER = re.compile(r"[\d_@]|\w\w\.\w")
_VALUE_TERMS = frozenset(terms(VALUE_WORDS))
_KNOWN = frozenset(MEANINGS)
_CEASED = re.compile(r"(?:stopped|ceased) (?!during)\w+ing\b")
_MARKER = re.compile(r"\d{1,3}[.)]\s+")


class Token(NamedTuple):
    """A word or value. Its `key` is its meaning, which for an `opposite` word is reversed."""

    role: Literal["word", "stop", "negation", "value"]
    key: str
    opposite: bool
    is_name: bool
    start: int
    end: int


class Claim:
    """One statement, which starts at `start` in its memory's content, under `heading` if it has one."""

    def __init__(self, text: str, start: int = 0, heading: Claim | None = None) -> None:
        self.text, self.span, self.heading = text, (start, start + len(text)), heading

    @cached_property
    def terms(self) -> frozenset[str]:
        """Far cheaper than `words`, and enough to tell which statements are worth a closer look."""
        return _terms(self.text)

    @cached_property
    def wording(self) -> str:
        return " ".join(self.text.casefold().split()).lstrip(">-*+• ").rstrip(".")

    @cached_property
    def values(self) -> list[Value]:
        return [value for value in values(self.text) if value.start >= self._opening]

    @cached_property
    def tokens(self) -> list[Token]:
        tokens: list[Token] = []
        position = self._opening
        for value in self.values:
            tokens += self._words_between(position, value.start, first=not tokens)
            tokens.append(Token("value", f"<{value.kind}>", False, False, value.start, value.end))
            position = value.end
        return _as_kept([*tokens, *self._words_between(position, len(self.text), first=not tokens)])

    @cached_property
    def sequence(self) -> list[str]:
        return [token.key for token in self.tokens if token.role == "word"]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.sequence) - MODALS

    @property
    def force(self) -> str | None:
        """Whether the statement plainly obliges or permits. "May not" and "may only" do neither."""
        found = [] if self.keys & {"not", "only"} else [key for key in ("must", "may") if key in self.keys]
        return found[0] if len(found) == 1 else None

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens if token.role != "value")

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens if token.is_name)

    def has_share(self, terms: frozenset[str], share: float) -> bool:
        return len(self.terms & terms) >= share * len(self.terms)

    def before(self, offset: int) -> list[Token]:
        return [token for token in self.tokens if token.end <= offset]

    def after(self, offset: int) -> list[Token]:
        return [token for token in self.tokens if token.start >= offset]

    @cached_property
    def _opening(self) -> int:
        marker = _MARKER.match(self.text)
        return marker.end() if marker else 0

    def _words_between(self, start: int, end: int, *, first: bool) -> Iterator[Token]:
        for match in _WORD.finditer(self.text, start, end):
            word = "not" if _CEASED.match(self.text, match.start()) else match[0]
            for meaning in _read(word, first):
                yield Token(*meaning, *match.span())
            first = False


def _as_kept(tokens: list[Token]) -> list[Token]:
    """What is "deleted after 90 days" is "kept for 90 days", and not the opposite."""
    deleted = None
    for at, (one, following) in enumerate(pairwise(tokens)):
        if one.opposite and one.key == KEEP:
            deleted = at
        elif one.opposite and deleted is not None and (one.key, following.key) == (BEFORE, "<duration>"):
            tokens[deleted] = tokens[deleted]._replace(opposite=False)
            tokens[at] = one._replace(role="stop", key="for", opposite=False)
    return tokens


def _terms(text: str) -> frozenset[str]:
    stems = frozenset(filter(str.isalpha, terms(text))) - _VALUE_TERMS
    return (stems - _KNOWN).union([MEANINGS[stem][0] for stem in stems & _KNOWN])


@lru_cache(maxsize=20_000)
def _read(word: str, first: bool) -> tuple[tuple[Literal["word", "stop", "negation"], str, bool, bool], ...]:
    lowered = word.lower().replace("’", "'")
    if lowered in NEGATIONS or lowered.endswith("n't"):
        return (("negation", "not", True, False),)
    lowered = lowered.partition("'")[0]
    is_acronym = word in ("IT", "US")
    if (lowered in STOP_WORDS or lowered in FILLERS) and not is_acronym:
        return (("stop", lowered, False, False),)
    if word.isascii() and _IDENTIFIER.search(word):
        return (("word", lowered, False, True),)
    is_name = any(map(str.isupper, word[1:] if first else word))
    stems = [word] if is_acronym else terms(lowered)
    return tuple(("word", *MEANINGS.get(stem, (stem, False)), is_name) for stem in stems)


class Text:
    """A memory's title and content. It keeps its analysis, so use one instance for all its comparisons."""

    def __init__(self, title: str, content: str) -> None:
        self.title, self.content = title, content
        self.is_brief = len(content) <= BRIEF

    @cached_property
    def span(self) -> tuple[int, int]:
        return len(self.content) - len(self.content.lstrip()), len(self.content.rstrip())

    @cached_property
    def quotations(self) -> frozenset[str]:
        return quotations(self.content)

    @cached_property
    def terms(self) -> frozenset[str]:
        """Those of all its claims, had without splitting it."""
        return _terms(self.content)

    @cached_property
    def subject(self) -> Claim:
        return Claim(self.title)

    @cached_property
    def has_a_statement_as_title(self) -> bool:
        """True of "The depot is in Lyon", which gives an answer where most titles give a topic."""
        return self.subject.wording in self.wordings or not self.subject.keys.isdisjoint(COPULAS)

    @cached_property
    def whole(self) -> Claim:
        """All the statements of a brief memory as one."""
        return Claim(self.content.strip(), self.span[0])

    @cached_property
    def statements(self) -> list[Statement]:
        return split(self.content)

    @cached_property
    def code(self) -> list[str]:
        return [self.content[start:end] for start, end, kind, *_ in self.statements if kind == "code"]

    @cached_property
    def claims(self) -> list[Claim]:
        """The statements that assert something, which headings, code and questions do not."""
        claims, heading = [], None
        for start, end, kind, *_ in self.statements:
            claim = Claim(self.content[start:end], start, heading)
            if kind == "heading":
                heading = claim
            elif kind != "code" and not claim.text.endswith("?"):
                claims.append(claim)
        return claims

    @cached_property
    def wordings(self) -> frozenset[str]:
        return frozenset(claim.wording for claim in self.claims)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*(claim.words for claim in self.claims))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset().union(*(claim.names for claim in self.claims))

    @cached_property
    def values(self) -> list[Value]:
        return [value for claim in self.claims for value in claim.values]

    def context(self, claim: Claim) -> frozenset[str]:
        """The words that `claim` may take for granted."""
        surroundings = self.words if self.is_brief else claim.words
        return surroundings | self.subject.words | (claim.heading.words if claim.heading else frozenset())
