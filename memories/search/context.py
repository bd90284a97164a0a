"""Find the statements without which a quoted one could mislead."""

import re
from collections.abc import Iterator

from memories.statements import split_around

# How far outside a passage context is looked for, in prose and in a list or table.
MARGIN = 400
LIST_MARGIN = 5000
# How many statements later in its paragraph an exception may come.
EXCEPTION_REACH = 3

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
        if any(edge.kind in _LISTED for edge in self.statements[:2] + self.statements[-2:]):
            self.statements = split_around(content, start, end, LIST_MARGIN)
        self.texts = [content[each.start : each.end] for each in self.statements]
        self.inside = [i for i, each in enumerate(self.statements) if each.end > start and each.start < end]

    def context(self, index: int) -> set[int]:
        """Return a statement, what it introduces, and in turn all that these depend on."""
        needed = {index, *self._introduced(index)}
        waiting = list(needed)
        while waiting:
            current = waiting.pop()
            found = {*self._antecedents(current), *self._exceptions(current), *self._list_frame(current)}
            waiting += found - needed
            needed |= found
        return needed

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

    def _exceptions(self, index: int) -> Iterator[int]:
        """Later statements that qualify this one: in its paragraph, or opening the next."""
        block = self.statements[index].block
        for later in range(index + 1, min(index + 1 + EXCEPTION_REACH, len(self.texts))):
            if self._qualifies(later):
                yield from range(index + 1, later + 1)
            if self.statements[later].block != block:
                return

    def _list_frame(self, index: int) -> Iterator[int]:
        """The rest of an item, the items above it, its list's lead-in or header row, and a closing exception."""
        own = self.statements[index]
        if own.kind not in _LISTED:
            return
        yield from (i for i in (index - 1, index + 1) if self._is_listed(i) and self.statements[i].block == own.block)
        first, last, indent = index, index, own.indent
        while self._is_listed(first - 1):
            first -= 1
            if self.statements[first].indent < indent:
                indent = self.statements[first].indent
                yield first
        while self._is_listed(last + 1):
            last += 1
        if own.kind == "row":
            yield first
        if first > 0 and (own.kind == "item" or self._announces(first - 1)):
            yield first - 1
        if last + 1 < len(self.texts) and self._qualifies(last + 1):
            yield last + 1

    def _is_listed(self, index: int, indent: int = 0) -> bool:
        if not 0 <= index < len(self.statements):
            return False
        return self.statements[index].kind in _LISTED and self.statements[index].indent >= indent

    def _announces(self, index: int) -> bool:
        return self.statements[index].kind == "heading" or self.texts[index].rstrip("*_").endswith(tuple(":?：？"))

    def _qualifies(self, index: int) -> bool:
        text = self.texts[index]
        is_prose = self.statements[index].kind in ("sentence", "item")
        return is_prose and bool(_QUALIFIES.match(text) or _MAKES_EXCEPTION.search(text[:120].lower()))
