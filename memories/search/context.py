"""Find the statements without which a quoted one could mislead."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from memories.statements import split_around

# How far outside a passage context is looked for: past the longest statement, and to the top of most tables.
MARGIN = 4000
# How many statements away in its paragraph a condition or an exception may stand.
REACH = 3

_QUALIFIES = re.compile(
    r"\W*(?:however|but|yet|unless|otherwise|only|provided|note|caution|warning|important|nevertheless"
    r"|that said|in (?:that|this|such) case|if (?:so|not)|subject to|(?:this|that|these|it) (?:is |are )?"
    r"(?:only|applies|apply|requires|assumes))\b|但|不过|然而|除非|ただし|しかし|なお",
    re.I,
)
_MAKES_EXCEPTION = re.compile(
    r"exce(?:pt|ptions?)\b|exempt|exclude[sd]|waived|, however|only appl|applies only"
    r"|not (?:apply|cover|include)|n['’]t (?:apply|cover|include)|no longer appl"
)
_SETS_SCOPE = re.compile(
    r"only appl|appl(?:y|ies) only|(?:following|below|section)\b.{0,30}\b(?:appl(?:y|ies)|only)\b"
    r"|^(?:Suppose|Assume|Assuming)\b|仅适用|のみ適用"
)
_REFERS_BACK = re.compile(
    r"\W*(?:it|its|they|their|he|his|she|her|this|that|these|those|such|both|then|so|also|instead"
    r"|therefore|thus|however|but|yet|unless|except|otherwise|in (?:that|this|such) case|if (?:so|not))\b"
    r"|但|不过|然而|除非|这|ただし|しかし|これ|それ",
    re.I,
)
_LISTED = ("item", "row")


class Surroundings:
    """The statements in and around `content[start:end]`, addressed by their position."""

    def __init__(self, content: str, start: int, end: int) -> None:
        self.statements = split_around(content, start, end, MARGIN)
        self.texts = [content[each.start : each.end] for each in self.statements]
        self.inside = [i for i, each in enumerate(self.statements) if each.end > start and each.start < end]

    def context(self, *indexes: int) -> set[int]:
        """Return some statements, what they introduce, and in turn all that these depend on."""
        needed: set[int] = set()
        for index in indexes:
            if index not in needed:
                needed |= {index, *self._introduced(index)}
        waiting = list(needed)
        while waiting:
            current = waiting.pop()
            rules = self._antecedents, self._scopes, self._exceptions, self._list_frame
            found = {other for rule in rules for other in rule(current)}
            waiting += found - needed
            needed |= found
        return needed

    def paragraph(self, index: int) -> list[int]:
        """Return the statements of the same paragraph or list item."""
        return [i for i, each in enumerate(self.statements) if each.block == self.statements[index].block]

    def spans(self, chosen: set[int]) -> list[tuple[int, int]]:
        """Return the offsets of each unbroken run of chosen statements."""
        starts = [self.statements[index].start for index in sorted(chosen) if index - 1 not in chosen]
        ends = [self.statements[index].end for index in sorted(chosen) if index + 1 not in chosen]
        return list(zip(starts, ends, strict=True))

    def _introduced(self, index: int) -> Iterator[int]:
        """What a heading, a question or a lead-in announces: the next statement, or the whole list."""
        following = index + 1
        while following < len(self.texts) and self._announces(following - 1):
            yield following
            following += 1
        if following > index + 1:
            first = self.statements[following - 1]
            while first.kind in _LISTED and self._is_listed(following, first.indent):
                yield following
                following += 1

    def _antecedents(self, index: int) -> Iterator[int]:
        """The statement that this one refers to, answers or completes."""
        if index == 0:
            return
        if self.statements[index].kind == "heading":
            is_bound = index == len(self.texts) - 1  # It has nothing after it to be quoted with.
        else:
            is_bound = bool(_REFERS_BACK.match(self.texts[index])) or self._announces(index - 1)
        if is_bound:
            yield index - 1

    def _scopes(self, index: int) -> Iterator[int]:
        """Earlier statements that say when this one holds: in its paragraph, or closing the one before."""
        for earlier in reversed(range(max(index - REACH, 0), index)):
            if _SETS_SCOPE.search(self.texts[earlier]):
                yield from range(earlier, index)
            if self.statements[earlier].block != self.statements[index].block:
                return

    def _exceptions(self, index: int) -> Iterator[int]:
        """Later statements that qualify this one: in its paragraph, or opening the next."""
        block = self.statements[index].block
        for later in range(index + 1, min(index + 1 + REACH, len(self.texts))):
            if self._qualifies(later):
                yield from range(index + 1, later + 1)
            if self.statements[later].block != block:
                return

    def _list_frame(self, index: int) -> Iterator[int]:
        """The rest of an item, the item above it, its lead-in or header row, and a closing exception."""
        own = self.statements[index]
        if own.kind not in _LISTED:
            return
        for beside in (index - 1, index + 1):
            if self._is_listed(beside) and self.statements[beside].block == own.block:
                yield beside
        first, last, parent = self._places[index]
        yield parent
        if own.kind == "row":
            yield first
        if first > 0 and (own.kind == "item" or self._announces(first - 1)):
            yield first - 1
        if last + 1 < len(self.texts) and self._qualifies(last + 1):
            yield last + 1

    @cached_property
    def _places(self) -> dict[int, tuple[int, int, int]]:
        """For each listed statement: its list's first and last, and the item above it or else itself."""
        places = {}
        for is_listed, group in groupby(range(len(self.statements)), self._is_listed):
            run = list(group) if is_listed else []
            above: list[int] = []
            for index in run:
                while above and self.statements[above[-1]].indent >= self.statements[index].indent:
                    above.pop()
                places[index] = run[0], run[-1], above[-1] if above else index
                above.append(index)
        return places

    def _is_listed(self, index: int, indent: int = 0) -> bool:
        if not 0 <= index < len(self.statements):
            return False
        return self.statements[index].kind in _LISTED and self.statements[index].indent >= indent

    def _announces(self, index: int) -> bool:
        return self.statements[index].kind == "heading" or self.texts[index].rstrip("*_").endswith(
            tuple(":?：？")
        )

    def _qualifies(self, index: int) -> bool:
        text = self.texts[index]
        is_prose = self.statements[index].kind in ("sentence", "item")
        return is_prose and bool(_QUALIFIES.match(text) or _MAKES_EXCEPTION.search(text[:120].lower()))
