"""The statements of a memory that assert something, each with an id. Only their retirements are stored."""

import re
from collections import defaultdict
from hashlib import sha256
from typing import NamedTuple, NotRequired, TypedDict

from memories.search.terms import terms, unspaced_terms
from memories.statements import Statement, split

_MARKER = re.compile(r"(?:(?:[>*+•◦▪–-]|\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,3}\))\s+|[・•])*")
_WORD = re.compile(r"[^\W\d_]")
_RULED_ROW = re.compile(r"\|[ :]*-")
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
    """Headings, code, questions, lead-ins, table headers and single words assert nothing."""
    statements = split(content)
    following = [*(each.start for each in statements[1:]), len(content)]
    return [
        statement
        for statement, next_start in zip(statements, following, strict=False)
        if statement.kind not in ("heading", "code")
        and not (statement.kind == "row" and _RULED_ROW.search(content, statement.end, next_start))
        and _asserts(wording(content[statement.start : statement.end]))
    ]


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
    if text.rstrip("*_").endswith(tuple(":?：？")) or not _WORD.search(text):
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
