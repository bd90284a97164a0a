"""The ledger's encoding and its verifier. Nothing here imports Django: see docs/ledger.md."""

import hashlib
import hmac
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import rfc8785

FORMAT = 1
GENESIS = "00" * 32


class BrokenChain(Exception):
    def __init__(self, seq: int, problem: str) -> None:
        super().__init__(f"Ledger entry {seq} {problem}.")
        self.seq = seq


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def link(entry: Mapping[str, Any], previous: str) -> str:
    """The chain value of `entry`, given that of the entry before it."""
    unchained = {key: value for key, value in entry.items() if key != "chain"}
    return hashlib.sha256(rfc8785.dumps(unchained) + bytes.fromhex(previous)).hexdigest()


def commit(text: Mapping[str, Any], salt: str) -> str:
    """A commitment to `text` that says nothing about it once the salt is destroyed."""
    return hmac.digest(bytes.fromhex(salt), rfc8785.dumps(dict(text)), "sha256").hex()


def verify(entries: Iterable[Mapping[str, Any]]) -> tuple[int, str]:
    """Check a ledger from its first entry on, and return the last sequence number and chain value."""
    seq, previous = 0, GENESIS
    for seq, entry in enumerate(entries, start=1):
        if entry["seq"] != seq:
            raise BrokenChain(seq, "is missing or out of order")
        previous = link(entry, previous)
        if entry["chain"] != previous:
            raise BrokenChain(seq, "does not match its chain value")
    return seq, previous
