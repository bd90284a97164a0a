"""Everything that the doctor looks at, in one snapshot. It changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db import DataError

from arcs.actions.derive import misdescribed
from governance.proof import keys, rows, search_index
from governance.proof.checkpoints import Evidence
from governance.proof.records import Kind, entries_of, links, snapshot
from governance.proof.tree import Tree
from ledger.findings import Damage, Finding
from ledger.inspection import Inspection
from ledger.models import Ledger
from ledger.progress import Watch, unwatched


@dataclass
class Examination:
    entries: int = 0
    versions: int = 0
    checkpoints: int = 0
    findings: list[Finding] = field(default_factory=list)
    # Damage that an earlier repair put on record.
    accepted: list[Finding] = field(default_factory=list)
    # Worth knowing, but no reason to freeze.
    remarks: list[str] = field(default_factory=list)
    # Whether the ledger itself tells of a freeze with no repair after it.
    left_frozen: bool = False

    @property
    def tampering(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_derived]


def examine(organization_id: str, watch: Watch = unwatched) -> Examination:
    # Read first: a checkpoint that was made after the snapshot would look like a cut tail.
    kept = Evidence(organization_id)
    checkpoints = [each.checkpoint for each in kept.checkpoints()]
    tree = Tree(organization_id)
    inspection = Inspection(organization_id, checkpoints, tree.frontier(0))
    found: list[Finding] = []
    remarks: list[str] = []
    try:
        with snapshot(organization_id):
            found += _findings(inspection, tree, watch)
            remarks += _remarks(organization_id, kept)
    except DataError:
        message = f"A value after entry {inspection.tree.size} cannot be read, such as a date out of range."
        found.append(Finding(Damage.UNREADABLE, message))
    result = Examination(inspection.tree.size, inspection.versions, len(checkpoints), remarks=remarks)
    result.left_frozen = inspection.frozen
    for finding in (*kept.findings, *inspection.findings, *found):
        (result.accepted if finding.fingerprint in kept.accepted else result.findings).append(finding)
    if inspection.repairs:
        remarks.append(f"Repairs on record: {inspection.repairs}. Lasting faults: {len(result.accepted):,}.")
    return result


def _findings(inspection: Inspection, tree: Tree, watch: Watch) -> Iterator[Finding]:
    organization_id = inspection.organization_id
    kinds = Kind.in_use(organization_id)
    head = Ledger.objects.filter(pk=organization_id).first() or Ledger()
    inspection.run(
        watch(links(entries_of(organization_id)), "Checking the ledger", head.seq),
        *(kind.versions(kind.history) for kind in kinds),
    )
    size = inspection.tree.size
    if head.seq > size:
        yield Finding(
            Damage.HEAD, f"The tail was cut: entries {size + 1} to {head.seq} are gone.", seq=head.seq
        )
    elif (head.seq, head.chain) != (size, inspection.chain):
        yield Finding(Damage.HEAD, f"The last entry, {size}, is not the one that was last written.", seq=size)
    for kind in watch(kinds, "Checking the records", len(kinds)):
        yield from rows.findings(kind)
    yield from search_index.findings(organization_id)
    for mid in misdescribed(organization_id):
        yield Finding(Damage.ARC, f"The list of arcs does not fit the memory {mid}.", mid)
    if tree.contradicts_stored():
        yield Finding(Damage.TREE, "The stored hashes that proofs are made from do not fit the ledger.")


def _remarks(organization_id: str, kept: Evidence) -> Iterator[str]:
    if waiting := search_index.without_vectors(organization_id):
        yield (
            f"Passages that the worker has yet to embed: {waiting:,}. They are found by their words. "
            "If the number does not fall while it runs, `cerebro doctor --repair` has it look again."
        )
    if not any(kept.standing()):
        yield "There is no checkpoint, so a rewritten ledger would pass. `cerebro checkpoint` makes one."
    if keys.is_lost(organization_id):
        yield "The signing key is missing. Put it back, or start a new one with `cerebro key --rotate`."
