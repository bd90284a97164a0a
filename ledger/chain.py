"""The ledger's encoding. Nothing here imports Django: see docs/ledger.md."""

import hashlib
import hmac
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import rfc8785

FORMAT = 1
GENESIS = "00" * 32


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def link(entry: Mapping[str, Any], previous: str) -> str:
    """The chain value of `entry`, given that of the entry before it."""
    unchained = {key: value for key, value in entry.items() if key != "chain"}
    return hashlib.sha256(rfc8785.dumps(unchained) + bytes.fromhex(previous)).hexdigest()


def commit(text: Mapping[str, Any], salt: str) -> str:
    """A commitment to `text` that says nothing about it once the salt is destroyed."""
    return hmac.digest(bytes.fromhex(salt), rfc8785.dumps(dict(text)), "sha256").hex()
