"""The Merkle tree of RFC 6962, and its proofs. Nothing here imports Django.

A span `(start, stop)` names the subtree over those leaves, counted from 0.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from hashlib import sha256

type Span = tuple[int, int]

EMPTY = sha256().digest()


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\x00" + data).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def fold(hashes: Sequence[bytes]) -> bytes:
    """The root over complete subtrees, given from left to right."""
    return reduce(lambda right, left: node_hash(left, right), reversed(hashes)) if hashes else EMPTY


def complete_spans(start: int, stop: int) -> Iterator[Span]:
    """The fewest complete subtrees that cover these leaves."""
    while start < stop:
        width = 1 << ((stop - start).bit_length() - 1)
        width = min(width, start & -start or width)
        yield start, start + width
        start += width


@cache
def _repeated(leaf: bytes, width: int) -> bytes:
    return leaf if width == 1 else node_hash(half := _repeated(leaf, width // 2), half)


class Frontier:
    """The right edge of a growing tree: all that it takes to add a leaf or tell the root."""

    def __init__(self, start: int = 0, completed: Callable[[Span, bytes], None] | None = None) -> None:
        self.size = start
        self.completed = completed
        self._edge: list[tuple[int, bytes]] = []

    def add(self, digest: bytes, width: int = 1) -> None:
        """Add the hash of a leaf, or of a complete subtree over `width` leaves."""
        self.size += width
        while self._edge and self._edge[-1][0] == width:
            digest, width = node_hash(self._edge.pop()[1], digest), 2 * width
            if self.completed:
                self.completed((self.size - width, self.size), digest)
        self._edge.append((width, digest))

    def fill(self, leaf: bytes, size: int) -> None:
        """Add the same leaf hash until there are `size` leaves, in logarithmic time."""
        for start, stop in complete_spans(self.size, size):
            self.add(_repeated(leaf, stop - start), stop - start)

    def root(self) -> bytes:
        return fold([digest for _, digest in self._edge])


def _descend(index: int, size: int, arrived: Callable[[Span], bool]) -> tuple[Span, list[Span]]:
    """Go down towards a leaf. Gives the span arrived at, and the siblings on the way from it to the root."""
    start, stop, siblings = 0, size, []
    while not arrived((start, stop)):
        middle = start + (1 << ((stop - start - 1).bit_length() - 1))
        if index < middle:
            siblings.append((middle, stop))
            stop = middle
        else:
            siblings.append((start, middle))
            start = middle
    return (start, stop), siblings[::-1]


def inclusion_spans(index: int, size: int) -> list[Span]:
    """The subtrees whose hashes prove that leaf `index` is in the tree of `size` leaves."""
    return _descend(index, size, lambda span: span == (index, index + 1))[1]


def consistency_spans(earlier: int, later: int) -> list[Span]:
    """The subtrees whose hashes prove that the tree of `later` leaves extends that of `earlier`."""
    last, siblings = _descend(earlier - 1, later, lambda span: span[1] == earlier)
    return [last, *siblings] if last[0] else siblings


def includes(index: int, leaf: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    if not 0 <= index < size or len(leaf) != len(EMPTY):
        return False
    spans = inclusion_spans(index, size)
    for (start, _), sibling in zip(spans, proof, strict=False):
        leaf = node_hash(sibling, leaf) if start < index else node_hash(leaf, sibling)
    return len(proof) == len(spans) and leaf == root


def extends(earlier: int, earlier_root: bytes, later: int, later_root: bytes, proof: Sequence[bytes]) -> bool:
    if not 0 < earlier <= later or len(proof) != len(spans := consistency_spans(earlier, later)):
        return False
    old = new = earlier_root
    for (start, stop), digest in zip(spans, proof, strict=True):
        if stop == earlier:
            old = new = digest
        elif start < earlier:
            old, new = node_hash(digest, old), node_hash(digest, new)
        else:
            new = node_hash(new, digest)
    return (old, new) == (earlier_root, later_root)
