"""Signed checkpoints, kept outside the database, and the proofs that lead to them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypedDict

from cerebro.errors import Invalid, NotFound, Unavailable
from governance import evidence
from governance.proof import keys
from governance.proof.records import entries_of, links
from governance.proof.tree import Tree
from ledger import merkle
from ledger.chain import GENESIS
from ledger.findings import Damage, Finding, accepted_in
from ledger.inspection import ChainWalk, add_entry, contradicted, raw
from ledger.models import Ledger
from ledger.notes import Unproven, encode
from ledger.signed import Checkpoint
from ledger.tenancy import tenant

ANY_SIZE = range(1 << 63)


class Signed(NamedTuple):
    checkpoint: Checkpoint
    note: bytes


class _Proof(TypedDict):
    checkpoint: str
    hashes: list[str]
    keys: list[str]


class Inclusion(_Proof):
    """Shows that a checkpoint holds an entry. `cerebro verify` checks this reply as it is."""

    seq: int
    chain: str


class Consistency(_Proof):
    """Shows that a checkpoint extends an earlier one. `cerebro verify` checks this reply as it is."""

    earlier: str


class Inconsistent(Unavailable):
    code = "inconsistent_ledger"

    def __init__(self) -> None:
        super().__init__("The ledger does not match its checkpoints. The operator must run `cerebro doctor`.")


class Evidence:
    """What an organization's evidence folder says. A note that its keys did not sign is a finding."""

    def __init__(self, organization_id: str) -> None:
        self.organization_id = organization_id
        # Listed before the keys are read, so that a rotation in between leaves no note without its key.
        self._checkpoints = evidence.kept(organization_id, "checkpoints")
        breaks = evidence.kept(organization_id, "breaks")
        self.keys = keys.public_keys(organization_id)
        self.findings: list[Finding] = []
        self.breaks: list[bytes] = []
        self.accepted: set[str] = set()
        for path in breaks:
            with suppress(Unproven):  # Then what it accepted is simply found again.
                self.accepted |= accepted_in(note := path.read_bytes(), self.keys)
                self.breaks.append(note)

    def checkpoints(self, sizes: range = ANY_SIZE) -> Iterator[Signed]:
        """Newest first, with those that a recorded break has left behind."""
        for path in reversed(self._checkpoints):
            named = path.name.partition("-")[0]
            if not named.isdecimal() or int(named) in sizes:
                try:
                    yield Signed(Checkpoint.read(note := path.read_bytes(), self.keys), note)
                except Unproven as error:
                    self.findings.append(
                        Finding(Damage.NOTE, f"Checkpoint {path.name}: {error}", found=path.name)
                    )

    def standing(self, sizes: range = ANY_SIZE) -> Iterator[Signed]:
        for each in self.checkpoints(sizes):
            if contradicted(each.checkpoint).fingerprint not in self.accepted:
                yield each


def latest(organization_id: str) -> Signed | None:
    return next(Evidence(organization_id).standing(), None)


def make(organization_id: str) -> Signed:
    """Sign the ledger as it stands, if it extends the last checkpoint. Only new entries are read.

    Never call it in a transaction that has written entries: a rollback would look like a cut tail.
    """
    kept, tree = Evidence(organization_id), Tree(organization_id)
    last = next(kept.standing(), None)
    size = last.checkpoint.size if last else 0
    head, entries = Ledger.objects.get(pk=organization_id), entries_of(organization_id)
    frontier, previous = tree.frontier(max(size - 1, 0)), GENESIS
    if last:
        # The last signed entry is always read, since a rewriting of any before it changes its chain value.
        previous = entries.filter(seq=size).values_list("chain", flat=True).first() or GENESIS
        add_entry(frontier, size, previous)
    if head.state == Ledger.State.FROZEN_HUMAN or (last and frontier.root() != last.checkpoint.root):
        raise Inconsistent
    walk = ChainWalk(organization_id, (), frontier, previous)
    for link in links(entries.filter(seq__gt=size, seq__lte=head.seq)):
        walk.step(link)
    unexplained = {finding.fingerprint for finding in walk.findings} - kept.accepted
    if unexplained or (frontier.size, walk.chain) != (head.seq, head.chain):
        raise Inconsistent
    tree.store()
    if last and size == head.seq:
        return last
    checkpoint = Checkpoint(organization_id, frontier.size, frontier.root())
    note = checkpoint.signed(keys.signer(organization_id))
    evidence.keep(organization_id, f"checkpoints/{checkpoint.file_name}", note)
    return Signed(checkpoint, note)


def make_if_sound(organization_id: str) -> Signed | None:
    with suppress(Inconsistent), tenant(organization_id):
        return make(organization_id)
    return None


def of_size(organization_id: str, size: int, field: str) -> Signed:
    for found in Evidence(organization_id).standing(range(size, size + 1)):
        if found.checkpoint.size == size:
            return found
    raise NotFound("There is no checkpoint of this size. `checkpoints/` lists them.", field=field)


def prove_inclusion(organization_id: str, seq: int, chain: str) -> Inclusion:
    """Exchange a receipt for a proof. A checkpoint is made if none covers the entry yet."""
    if not entries_of(organization_id).filter(seq=seq, chain=chain).exists():
        raise NotFound("The ledger has no such entry. Send `seq` and `chain` as the receipt gave them.")
    signed = latest(organization_id)
    if signed is None or signed.checkpoint.size < seq:
        signed = make(organization_id)
    _, size, root = signed.checkpoint
    hashes = list(map(Tree(organization_id).hash, merkle.inclusion_spans(seq - 1, size)))
    if not merkle.includes(seq - 1, merkle.leaf_hash(raw(chain)), size, root, hashes):
        raise Inconsistent
    return Inclusion(seq=seq, chain=chain, **_proof(signed, hashes))


def prove_consistency(organization_id: str, earlier_size: int, later_size: int | None) -> Consistency:
    """Between two checkpoints, or from one to the ledger as it stands."""
    earlier = of_size(organization_id, earlier_size, "from")
    later = make(organization_id) if later_size is None else of_size(organization_id, later_size, "to")
    old, new = earlier.checkpoint, later.checkpoint
    if new.size < old.size:
        raise Invalid("`from` must be the earlier checkpoint. Swap the two.", field="from")
    hashes = list(map(Tree(organization_id).hash, merkle.consistency_spans(old.size, new.size)))
    if not merkle.extends(old.size, old.root, new.size, new.root, hashes):
        raise Inconsistent
    return Consistency(earlier=earlier.note.decode(), **_proof(later, hashes))


def _proof(signed: Signed, hashes: list[bytes]) -> _Proof:
    key_notes = [each.data.decode() for each in keys.key_notes(signed.checkpoint.organization_id)]
    return _Proof(checkpoint=signed.note.decode(), hashes=list(map(encode, hashes)), keys=key_notes)
