"""A ledger's Merkle tree, read from stored subtrees, and from entries only where none is stored."""

from governance.models import Subtree
from governance.proof.records import entries_of
from ledger import merkle
from ledger.inspection import add_entry, leave_gap
from ledger.merkle import Frontier, Span

# Smaller subtrees are hashed afresh each time, so this bounds the entries that a proof reads.
SMALLEST_STORED = 256


class Tree:
    def __init__(self, organization_id: str) -> None:
        self.organization_id = organization_id
        self.stored = Subtree.objects.filter(organization_id=organization_id)
        self.computed: dict[Span, bytes] = {}

    def frontier(self, size: int) -> Frontier:
        """The tree over the first `size` entries, ready to grow."""
        frontier = Frontier(completed=self._note)
        for start, stop in merkle.complete_spans(0, size):
            frontier.add(self._complete(start, stop), stop - start)
        return frontier

    def hash(self, span: Span) -> bytes:
        return merkle.fold([self._complete(*part) for part in merkle.complete_spans(*span)])

    def store(self) -> None:
        subtrees = [
            Subtree(organization_id=self.organization_id, start=start, stop=stop, digest=digest)
            for (start, stop), digest in self.computed.items()
        ]
        Subtree.objects.bulk_create(subtrees, ignore_conflicts=True)

    def contradicts_stored(self) -> bool:
        """Whether a stored subtree is wrong, after a pass over the whole ledger."""
        stored = self.stored.values_list("start", "stop", "digest")
        return any(self.computed.get((start, stop)) != digest for start, stop, digest in stored)

    def _complete(self, start: int, stop: int) -> bytes:
        if stop - start >= SMALLEST_STORED and (
            subtree := self.stored.filter(start=start, stop=stop).first()
        ):
            return bytes(subtree.digest)
        part = Frontier(start, self._note)
        entries = entries_of(self.organization_id).filter(seq__gt=start, seq__lte=stop)
        for seq, chain in entries.values_list("seq", "chain").iterator():
            add_entry(part, seq, chain)
        leave_gap(part, stop)
        return part.root()

    def _note(self, span: Span, digest: bytes) -> None:
        if span[1] - span[0] >= SMALLEST_STORED:
            self.computed[span] = digest
