"""The statements of a memory that assert something, each with an id. Only their retirements are stored."""

import re
from collections import defaultdict
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple, NotRequired, TypedDict

from memories.search.terms import terms, unspaced_terms
from memories.statements import Statement, split

_MARKER = re.compile(r"(?:(?:[>*+•◦▪–-]|\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,3}\))\s+|[・•])*")
_WORD = re.compile(r"[^\W\d_]")
_RULED_ROW = re.compile(r"\|[ :]*-")
# Comments, images and link definitions, which Markdown shows no words of.
_UNSHOWN = re.compile(r"^<!--.*?-->|!\[[^\[\]]*\]\([^()]*\)|^\[[^\[\]]+\]: \S+$")
_COURTESY = re.compile(
    r"(?:(?:hi|hello|hey|dear|thanks|thank you|cheers|(?:best|kind) regards|good morning)\b[\s,!]*){1,2}"
    r"(?:\w+[,!]?)?"
)
_LABEL = re.compile(r"(\*\*|__)?(?:[^\s:]+ ){0,3}[^\s:]*[\w)](?(1)\1)")
# A title with no more than this share of a statement's terms only names its topic.
TOPIC_SHARE = 0.75
# A title this long that a statement opens with was cut from it.
CUT_TITLE = 40


class Fact(NamedTuple):
    """`content[start:end]`. Its id is the mid, a hash of its wording and, for a repeat, its number."""

    id: str
    start: int
    end: int


class Retirement(TypedDict):
    """Its span is empty while an edit has taken the wording out. It applies again if that comes back."""

    id: str
    start: int
    end: int
    superseded_by: str | None
    # Whether it was retired through `update`, which alone `update` may undo.
    reversible: bool
    # Whether the memory's title says it too. Stored, since lists of titles do not read the content.
    in_title: NotRequired[bool]


def mid_of(name: str) -> str:
    """The memory that a mid or a statement's id names."""
    return name.partition(".")[0]


def is_statement_id(name: str) -> bool:
    return "." in name


def facts(mid: str, content: str) -> list[Fact]:
    found = []
    seen: dict[str, int] = defaultdict(int)
    for start, end, *_ in assertions(content):
        key = f"{mid}.{sha256(f'{mid} {wording(content[start:end])}'.encode()).hexdigest()[:12]}"
        seen[key] += 1
        found.append(Fact(key if seen[key] == 1 else f"{key}-{seen[key]}", start, end))
    return found


def assertions(content: str) -> list[Statement]:
    """Headings, code, questions, lead-ins, table headers, greetings and single words assert nothing."""
    statements = split(content)
    return [
        statement
        for statement, following in zip_longest(statements, statements[1:])
        if statement.kind != "code"
        and not _is_heading(content, statement, following)
        and _asserts(wording(content[statement.start : statement.end]))
    ]


def _is_heading(content: str, statement: Statement, following: Statement | None) -> bool:
    """A few words with no stop are one too, if they are in bold above more text, or above a list."""
    if statement.kind == "row":
        return bool(_RULED_ROW.search(content, statement.end, following.start if following else len(content)))
    if following and statement.kind == "sentence" and statement.start == statement.block:
        label = _LABEL.fullmatch(content, statement.start, statement.end)
        return bool(label and (label[1] or following.kind == "item"))
    return statement.kind == "heading"


def wording(text: str) -> str:
    """What stays the same when a statement is wrapped anew, renumbered, or put in or out of a list."""
    marker = _MARKER.match(text)
    assert marker
    return " ".join(text[marker.end() :].replace("\n>", " ").casefold().split()).rstrip(".;,。")


def repeats(title: str, statement: str) -> bool:
    said, opening = set(terms(statement)), wording(title).rstrip("…")
    is_cut_from_it = len(opening) >= CUT_TITLE and wording(statement).startswith(opening)
    return is_cut_from_it or len(said.intersection(terms(title))) > TOPIC_SHARE * len(said)


def _asserts(text: str) -> bool:
    text = _UNSHOWN.sub("", text).strip()
    if text.rstrip("*_").endswith(tuple(":?：？")) or not _WORD.search(text) or _COURTESY.fullmatch(text):
        return False
    return " " in text or len(unspaced_terms(terms(text))) > 3


def carried_over(retirements: list[Retirement], mid: str, before: str, after: str) -> list[Retirement]:
    """Where retired statements stand after an edit.

    If a wording has gained or lost a repeat, nothing tells which one was retired, so all of them are.
    """
    old, new = _by_wording(facts(mid, before)), _by_wording(facts(mid, after))
    carried: dict[str, Retirement] = {}
    for retirement in retirements:
        key = _key(retirement["id"])
        same = [fact for fact in new[key] if len(old[key]) != len(new[key]) or fact.id == retirement["id"]]
        for fact in same or [Fact(key, 0, 0)]:
            carried.setdefault(fact.id, {**retirement, "id": fact.id, "start": fact.start, "end": fact.end})
    return list(carried.values())


def _key(statement_id: str) -> str:
    return statement_id.partition("-")[0]


def _by_wording(found: list[Fact]) -> dict[str, list[Fact]]:
    grouped = defaultdict(list)
    for fact in found:
        grouped[_key(fact.id)].append(fact)
    return grouped
