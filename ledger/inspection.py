"""One pass over a ledger and its versions, for the doctor and for `verify` alike. No Django here.

It goes on after each fault, so that all of them are named.
"""

import hmac
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from heapq import merge
from operator import attrgetter
from typing import Any, NamedTuple

from ledger.chain import FORMAT, GENESIS
from ledger.findings import Damage, Finding
from ledger.merkle import Frontier, leaf_hash
from ledger.signed import Checkpoint

FROZEN, REPAIRED, REASON_REMOVED, ERASED = "store.frozen", "store.repaired", "reason.removed", ".erased"


class Link(NamedTuple):
    """An entry without its chain value, the canonical bytes of that, and the chain value."""

    seq: int
    entry: dict[str, Any]
    canonical: bytes
    chain: str


class Version(NamedTuple):
    """What a record said after one entry."""

    seq: int
    kind: str
    id: str
    at: str
    event: str
    user: str | None
    channel: str
    state: dict[str, Any]
    # Empty once erased, and None when withheld from this reader.
    salt: str | None
    # Canonical JSON, or None when it is erased or withheld.
    text: bytes | None

    @property
    def commitment(self) -> str:
        return hmac.digest(raw(self.salt), self.text, "sha256").hex() if self.salt and self.text else ""

    def differences(self, entry: dict[str, Any]) -> list[str]:
        """The fields in which it contradicts its entry. A field that only one of them has is passed over."""
        state = entry["state"] if isinstance(entry["state"], dict) else {}
        names = [name for name, value in state.items() if self.state.get(name, value) != value]
        said = {"at": entry["at"], "event": entry["event"], **entry["actor"]}
        names += [name for name in ("at", "event", "user", "channel") if getattr(self, name) != said[name]]
        if (self.salt or self.text is not None) and self.commitment != entry["commitment"]:
            names.append("text")
        return names


def raw(digest: str) -> bytes:
    """The bytes of a hex value. One that is not even hex gives bytes that match nothing."""
    try:
        return bytes.fromhex(digest)
    except ValueError:
        return b""


def add_entry(tree: Frontier, seq: int, chain: str) -> None:
    """Entry `seq` is leaf `seq - 1`, and the leaf is its chain value."""
    if tree.size < seq - 1:
        leave_gap(tree, seq - 1)
    tree.add(leaf_hash(raw(chain)))


def leave_gap(tree: Frontier, size: int) -> None:
    """Missing entries keep their places, as zeros, so that those after a break can still be proved."""
    tree.fill(leaf_hash(raw(GENESIS)), size)


class ChainWalk:
    """Follows a chain from the end of `tree`, and holds it against the checkpoints."""

    def __init__(
        self, organization_id: str, checkpoints: Iterable[Checkpoint], tree: Frontier, chain: str = GENESIS
    ) -> None:
        self.organization_id = organization_id
        self.tree, self.chain = tree, chain
        self.findings: list[Finding] = []
        self.frozen, self.repairs = False, 0
        self._ahead = sorted(set(checkpoints), reverse=True)
        self._confirmed, self._parted = tree.size, ""

    def step(self, link: Link) -> None:
        seq, expected = link.seq, self.tree.size + 1
        if seq > expected:
            which = f"Entry {expected} is" if seq == expected + 1 else f"Entries {expected} to {seq - 1} are"
            self._report(Damage.ENTRIES_MISSING, f"{which} missing from the ledger.", link)
        elif not self._follows(link):
            what = f"Entry {seq} ({link.entry['event']}, {link.entry['subject']})"
            self._report(Damage.ENTRY_CHANGED, f"{what} was edited or moved: the chain breaks there.", link)
        if seq >= expected:
            add_entry(self.tree, seq, link.chain)
            self.chain = link.chain
        while self._ahead and self._ahead[-1].size <= seq:
            self._compare(self._ahead.pop())
        if link.entry["event"] in (FROZEN, REPAIRED):
            self.frozen = link.entry["event"] == FROZEN
            self.repairs += not self.frozen

    def finish(self) -> None:
        for checkpoint in reversed(self._ahead):
            self.findings.append(
                contradicted(
                    checkpoint,
                    f"The ledger ends at entry {self.tree.size}, but a checkpoint covers "
                    f"{self._ahead[0].size}: its tail was cut, or this is an older copy.",
                )
            )

    def _follows(self, link: Link) -> bool:
        place = (link.seq, link.entry["organization"], link.entry["format"])
        chain = sha256(link.canonical + raw(self.chain)).hexdigest()
        return place == (self.tree.size + 1, self.organization_id, FORMAT) and chain == link.chain

    def _report(self, damage: Damage, message: str, link: Link) -> None:
        found = sha256(link.canonical + f"{self.chain}{link.chain}".encode()).hexdigest()
        self.findings.append(Finding(damage, message, "", link.seq, found))

    def _compare(self, checkpoint: Checkpoint) -> None:
        if (checkpoint.size, checkpoint.root) == (self.tree.size, self.tree.root()):
            self._confirmed, self._parted = checkpoint.size, ""
            return
        # One change fails every later checkpoint too. They share a message, which is shown once.
        self._parted = self._parted or (
            f"The ledger is not the one that checkpoint {checkpoint.size} signed: something among "
            f"entries {min(self._confirmed + 1, checkpoint.size)} to {checkpoint.size} was changed."
        )
        self.findings.append(contradicted(checkpoint, self._parted))


def contradicted(checkpoint: Checkpoint, message: str = "") -> Finding:
    return Finding(Damage.CHECKPOINT, message, "", checkpoint.size, checkpoint.root.hex())


class Inspection(ChainWalk):
    """Also holds each version against the entry that committed to it."""

    versions = erased = reworded = withheld = 0

    def run(self, links: Iterable[Link], *kinds: Iterable[Version]) -> None:
        """Each of the streams is in the order of the ledger."""
        # Versions that have lost their salt, until the entry comes that records their erasure.
        self._unsalted: dict[str, list[Finding]] = defaultdict(list)
        # Versions whose text has another commitment, until an entry comes that gives them that one.
        self._recommitted: dict[tuple[int, str], Finding] = {}
        versions = merge(*kinds, key=attrgetter("seq"))
        version = next(versions, None)
        for link in links:
            self.step(link)
            subject, awaited = link.entry["subject"], bool(link.entry["commitment"])
            while version and version.seq <= link.seq:
                if awaited and (version.seq, version.id) == (link.seq, subject):
                    self._check(version, link.entry)
                    awaited = False
                else:
                    self._unknown(version)
                version = next(versions, None)
            if awaited:
                message = f"The version of {subject} at entry {link.seq} was deleted."
                self.findings.append(Finding(Damage.VERSION_MISSING, message, subject, link.seq))
            self._excuse(link.entry)
        while version:
            self._unknown(version)
            version = next(versions, None)
        self.findings += [finding for waiting in self._unsalted.values() for finding in waiting]
        self.findings += self._recommitted.values()
        self.finish()

    def _excuse(self, entry: dict[str, Any]) -> None:
        if entry["event"].endswith(ERASED):
            self.erased += len(self._unsalted.pop(entry["subject"], ()))
        elif entry["event"] == REASON_REMOVED:
            match entry["state"]:
                case {"seq": int(seq), "commitment": str(commitment)}:
                    self.reworded += bool(self._recommitted.pop((seq, commitment), None))

    def _check(self, version: Version, entry: dict[str, Any]) -> None:
        self.versions += 1
        if names := version.differences(entry):
            problem = f"was edited. It differs in: {', '.join(names)}"
            finding = _about(version, Damage.VERSION_CHANGED, problem)
            if names == ["text"]:
                self._recommitted[version.seq, version.commitment] = finding
            else:
                self.findings.append(finding)
        elif version.salt is None:
            self.withheld += 1
        elif not version.salt:
            problem = "has lost its text, and the ledger records no erasure"
            self._unsalted[version.id].append(_about(version, Damage.VERSION_CHANGED, problem))

    def _unknown(self, version: Version) -> None:
        self.findings.append(_about(version, Damage.VERSION_UNKNOWN, "is not in the ledger"))


def _about(version: Version, damage: Damage, problem: str) -> Finding:
    message = f"The version of {version.kind} {version.id} at entry {version.seq} {problem}."
    return Finding(damage, message, version.id, version.seq)
