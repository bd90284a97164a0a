"""Split Markdown or plain text into statements: the one splitter behind passages and quotations."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["sentence", "item", "heading", "code", "row"]

# Text that runs on for longer without a stop is no sentence, and is broken between words.
LONGEST_STATEMENT = 2000
# Editors wrap lines at a width in this range. Any other line break was meant.
WRAP_WIDTHS = range(56, 131)

_LINE = re.compile(r"\S[^\r\n]*")
_OPENING = re.compile(
    r"(?P<code>`{3,}(?!.*`)|~{3,})|(?P<rule>[-=*_~^|:+ ]{3,}$|>$)|(?P<heading>#{1,6}\s)|(?P<row>\|)"
    r"|(?P<item>(?:[-*+•◦▪–]|\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,3}\))\s+(?=\S)|[・•])"
)
_LABEL = re.compile(r"[\[*]{0,2}\w[\w :\]*-]{0,30}:\**\s")
# A Markdown link is wrapped as one word.
_LINK = re.compile(r"[*_(]{0,3}\[[^\]]*\]\(")
_UNFINISHED = re.compile(r"(?:[,(，、]|\b(?:an?|and|at|by|for|from|in|is|not|of|on|or|the|to|with))$")
_STOP = re.compile(r"[.!?…।؟][\"'”’)\]*_]{0,4}(?:\[\d{1,3}\]){0,4}(?=\s)|[。！？]+[」』”’）]*")
_NEXT_WORD = re.compile(r"\s*(\S\w{0,20})")
_LAST_WORD = re.compile(r"[\w.]*$")
# These never end a sentence.
_TITLES = re.compile(r"mrs?|ms|dr|prof|st|mt|gen|rev|hon|capt|lt|sgt|vs?|cf|e\.g|i\.e|viz|incl|excl|esp")
# These end one only before a word that commonly opens the next.
_ABBREVIATIONS = re.compile(
    r"(?:[a-z]{1,2}\.)*[a-z]|etc|inc|ltd|co|corp|jr|sr|al|dept|approx|ca|figs?|eq|vol|pp|sec|art|ch|ext|tel"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|ave|est|ref"
)
_OPENERS = re.compile(
    r"The|This|That|These|Those|There|Then|They|It|Its|We|Our|You|Your|He|She|An|In|If|For|But|However"
    r"|When|After|All|Do|No|Never|Always|Please|Use|See"
)
_PIECE = re.compile(rf"\S(?:.{{0,{LONGEST_STATEMENT - 2}}}\S(?!\S)|\S{{0,{LONGEST_STATEMENT - 1}}})", re.S)


class Statement(NamedTuple):
    """`text[start:end]`, without surrounding whitespace.

    The sentences of one paragraph or list item share a `block`, which is the offset where it starts,
    and an `indent`, which is the column where it starts.
    """

    start: int
    end: int
    kind: Kind
    block: int
    indent: int


def split(text: str) -> list[Statement]:
    """Return the statements of `text` in order. Only whitespace and ruled lines lie between them."""
    return _statements(text, 0, len(text), fence="")


def split_around(text: str, start: int, end: int, margin: int) -> list[Statement]:
    """Return the statements of `text[start:end]` and about `margin` characters on either side."""
    low, high = max(start - margin, 0), min(end + margin, len(text))
    inside_code = low > 0 and (text.startswith("```") + text.count("\n```", 0, low)) % 2
    statements = _statements(text, low, high, fence="```" if inside_code else "")
    # The window may have cut its outermost statements short.
    if low > 0 and statements and statements[0].end <= start:
        del statements[0]
    if high < len(text) and statements and statements[-1].start >= end:
        del statements[-1]
    return statements


def _statements(text: str, low: int, high: int, fence: str) -> list[Statement]:
    statements = []
    for block in _blocks(text, low, high, fence):
        is_prose = block.kind in ("sentence", "item")
        for start, end in _sentences(text, block.start, block.end) if is_prose else [block[:2]]:
            is_long = end - start > LONGEST_STATEMENT
            spans = [run.span() for run in _PIECE.finditer(text, start, end)] if is_long else [(start, end)]
            statements += [Statement(*span, block.kind, block.block, block.indent) for span in spans]
    return statements


def _blocks(text: str, low: int, high: int, fence: str) -> Iterator[Statement]:
    """Yield paragraphs, list items, headings, table rows and fenced code, each whole."""
    kind: Kind | None = "code" if fence else None
    start = end = indent = 0
    previous = ""
    for match in _LINE.finditer(text, low, high):
        line = match[0].rstrip()
        gap = text[end or low : match.start()]
        adjacent = max(gap.count("\n"), gap.count("\r")) == 1
        opening = _OPENING.match(line)
        mark = opening.lastgroup if opening else None
        if fence:
            start = start if previous else match.start()
            fence = "" if line.startswith(fence) else fence
        elif mark or not (adjacent and kind in ("sentence", "item") and _continues(previous, line, gap)):
            if mark == "rule" and adjacent and kind == "sentence" and end - start == len(previous):
                kind = "sentence" if previous.endswith((".", "!")) or line == ">" else "heading"
            if kind:
                yield Statement(start, end, kind, start, indent)
            kind = _KINDS[mark]
            fence = opening[0] if opening and mark == "code" else ""
            start, indent = match.start(), len(gap) - len(gap.rstrip(" \t"))
        end, previous = match.start() + len(line), line
    if kind and previous:
        yield Statement(start, end, kind, start, indent)


_KINDS: dict[str | None, Kind | None] = {
    None: "sentence",
    "item": "item",
    "heading": "heading",
    "code": "code",
    "row": "row",
    "rule": None,
}


def _continues(previous: str, line: str, gap: str) -> bool:
    """Whether the break between two lines is only wrapping, unlike those of a chat log or terse notes."""
    if _UNFINISHED.search(previous, max(len(previous) - 6, 0)) or previous.rfind("[") > previous.rfind("]"):
        return True
    line = line.removeprefix("> ")
    width = len(previous) * (2 if previous[-1] >= "\u3000" else 1)  # East Asian characters are twice as wide.
    is_full = width + len(line if _LINK.match(line) else line.partition(" ")[0]) >= WRAP_WIDTHS.start
    is_wrapped = is_full and (width < WRAP_WIDTHS.stop or "](" in previous)
    if _LABEL.match(line):
        return is_wrapped and line[0].islower() and previous[-1].isalpha() and not _LABEL.match(previous)
    return is_wrapped or line[0].islower() or gap.endswith(" ")


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    marker = _OPENING.match(text, start, end)
    for stop in _STOP.finditer(text, marker.end() if marker else start, end):
        following = _NEXT_WORD.match(text, stop.end(), end)
        if following and _ends_sentence(text, stop, following[1]):
            yield start, stop.end()
            start = following.start(1)
    yield start, end


def _ends_sentence(text: str, stop: re.Match[str], following: str) -> bool:
    if following.islower() and stop[0][0] not in "。！？" and following[0].isalpha():
        return False
    if stop[0] != ".":
        return not (stop[0].endswith("」") and following.startswith("と"))  # Reported speech goes on.
    before = text[max(stop.start() - 9, 0) : stop.start()].lower()
    word = _LAST_WORD.findall(before)[0]
    if _TITLES.fullmatch(word) or following == "." or (word == "no" and following[0].isdigit()):
        return False
    return not _ABBREVIATIONS.fullmatch(word) or bool(_OPENERS.fullmatch(following))
