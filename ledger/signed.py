"""The notes that an organization's key signs. Nothing here imports Django: see docs/export-format.md.

Each kind has a first line of its own, so that none can be passed off as another.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from io import BufferedIOBase
from typing import IO, Any, NamedTuple, Self, cast

import rfc8785

from ledger.notes import Key, Note, Signer, Unproven, decode, encode, sign

KEY, SEAL, BREAK = "cerebro key 1", "cerebro seal 1", "cerebro break 1"

_ORIGIN = r"cerebro/(org_[0-9a-f]{24})"
_CHECKPOINT = re.compile(_ORIGIN + r"\n(0|[1-9][0-9]{0,17})\n(\S{43}=)\n")


def file_name(organization_id: str) -> str:
    """The id, for use in a path. It comes from the database, which must not choose where files go."""
    if not re.fullmatch(_ORIGIN, origin(organization_id)):
        raise ValueError("This is not an organization's id.")
    return organization_id


def origin(organization_id: str) -> str:
    """The name of an organization's log, and of its keys."""
    return f"cerebro/{organization_id}"


def organization_of(key: Key) -> str:
    if match := re.fullmatch(_ORIGIN, key.name):
        return match[1]
    raise Unproven("The key is not an organization's.")


def statement(kind: str, facts: Mapping[str, Any], *signers: Signer) -> bytes:
    return sign(f"{kind}\n{rfc8785.dumps(dict(facts)).decode()}\n", *signers)


def facts_of(kind: str, note: Note, **required: type) -> dict[str, Any]:
    """What a statement says, whoever signed it."""
    heading, _, body = note.text.partition("\n")
    try:
        facts = json.loads(body)
    except ValueError:
        facts = None
    if heading == kind and isinstance(facts, dict):  # noqa: SIM102
        if all(isinstance(facts.get(name), expected) for name, expected in required.items()):
            return facts
    raise Unproven(f"It is not a note of the kind '{kind}'.")


class Checkpoint(NamedTuple):
    """The root of the tree over a ledger's first `size` entries, as c2sp.org/tlog-checkpoint defines it."""

    organization_id: str
    size: int
    root: bytes

    @classmethod
    def read(cls, data: bytes, keys: Iterable[Key]) -> Self:
        note = Note.parse(data)
        match = _CHECKPOINT.fullmatch(note.text)
        if match is None or organization_of(note.signer(keys)) != match[1]:
            raise Unproven("It is not a checkpoint of this organization.")
        return cls(match[1], int(match[2]), decode(match[3]))

    def signed(self, signer: Signer) -> bytes:
        return sign(f"{origin(self.organization_id)}\n{self.size}\n{encode(self.root)}\n", signer)

    @property
    def file_name(self) -> str:
        # With the root, since a ledger that was cut back can reach the same size again.
        return f"{self.size:012d}-{self.root.hex()[:16]}.txt"


class KeyNote(NamedTuple):
    """Introduces a key. It is signed by that key and, in a handover, by the one before."""

    key: Key
    since: str
    note: Note
    data: bytes

    @classmethod
    def read(cls, data: bytes) -> Self:
        note = Note.parse(data)
        facts = facts_of(KEY, note, key=str, since=str)
        return cls(note.signer([Key.parse(facts["key"])]), facts["since"], note, data)

    @property
    def file_name(self) -> str:
        return f"{self.key.id.hex()}.txt"


def trusted(key_notes: Sequence[KeyNote], kept: Key | None) -> list[Key]:
    """`kept`, and each key that it handed over to, directly or not. With no kept key, all that are named."""
    if kept is None:
        return [each.key for each in key_notes]
    keys = [kept]
    for key in keys:
        keys += [each.key for each in key_notes if each.key not in keys and each.note.is_signed_by(key)]
    return keys


def digest_of(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()


@dataclass(frozen=True)
class Seal:
    """A signature on a file's SHA-256."""

    key: Key
    key_notes: list[KeyNote]
    facts: dict[str, Any]

    @staticmethod
    def make(digest: str, facts: Mapping[str, Any], signer: Signer, key_notes: Iterable[KeyNote]) -> bytes:
        keys = [each.data.decode() for each in key_notes]
        return statement(SEAL, {"sha256": digest, "facts": facts, "keys": keys}, signer)

    @classmethod
    def check(cls, data: bytes, digest: str, kept: Key | None = None) -> Self:
        """The seal in `data`, if it is on a file with this digest and leads back to the kept key."""
        note = Note.parse(data)
        said = facts_of(SEAL, note, sha256=str, facts=dict, keys=list)
        key_notes = [KeyNote.read(str(each).encode(errors="replace")) for each in said["keys"]]
        key = note.signer(trusted(key_notes, kept))
        if said["sha256"] != digest:
            raise Unproven("It is not the file that was signed: its SHA-256 differs.")
        return cls(key, key_notes, said["facts"])

    @property
    def organization_id(self) -> str:
        return organization_of(self.key)
