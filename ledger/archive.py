"""The export: how it is written, read and checked. No Django here: see docs/export-format.md."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from ledger import signed
from ledger.findings import Finding, accepted_in
from ledger.inspection import Inspection, Link, Version, contradicted
from ledger.merkle import Frontier
from ledger.notes import Key, Unproven, encode
from ledger.progress import Watch, unwatched
from ledger.signed import Checkpoint, Seal

FORMAT = "cerebro export 1"
MANIFEST, SEAL, LEDGER = "manifest.json", "manifest.json.sig", "ledger.jsonl"
CHECKPOINTS, BREAKS, RECORDS = "checkpoints.jsonl", "breaks.jsonl", "records/"

_BUFFER = 1 << 18
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode
# What a damaged or made-up zip can raise while it is read.
_MALFORMED = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError),
)


def _line(fields: dict[str, Any], last: str, hashed: bytes) -> bytes:
    """A JSON object whose last member stands after a tab, in the very bytes that were hashed."""
    return f'{_compact(fields)[:-1]},"{last}":\t'.encode() + hashed + b"}\n"


def _parts(line: bytes, last: str) -> tuple[dict[str, Any], bytes]:
    head, hashed = line.split(b"\t")
    if not (head.endswith(f',"{last}":'.encode()) and hashed.endswith(b"}\n")):
        raise ValueError("a line is not in the export's form")
    return json.loads(head.decode() + "0}"), hashed[:-2]


def link_line(link: Link) -> bytes:
    return _line({"chain": link.chain}, "entry", link.canonical)


def version_line(version: Version) -> bytes:
    fields = version._asdict()
    del fields["kind"]
    return _line(fields, "text", fields.pop("text") or b"null")


def note_line(note: bytes) -> bytes:
    return _compact(note.decode()).encode() + b"\n"


class Writer:
    """Writes the members of a zip so that the same lines always give the same bytes."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.digests: dict[str, str] = {}

    def add(self, name: str, lines: Iterable[bytes]) -> None:
        member = zipfile.ZipInfo(name)
        member.compress_type, member.create_system = zipfile.ZIP_DEFLATED, 3
        digest = hashlib.sha256()
        with io.BufferedWriter(self.archive.open(member, "w", force_zip64=True), _BUFFER) as file:
            for line in lines:
                digest.update(line)
                file.write(line)
        self.digests[name] = digest.hexdigest()


@contextmanager
def _well_formed() -> Iterator[None]:
    try:
        yield
    except _MALFORMED as error:
        raise Unproven(f"It is damaged, or not an export ({type(error).__name__}: {error}).") from error


def is_export(file: IO[bytes]) -> bool:
    """Whether it is meant as one. A spreadsheet and a backup are zips too."""
    try:
        return bool({LEDGER, SEAL} & set(zipfile.ZipFile(file).namelist()))
    except _MALFORMED:
        return False


class Export:
    """An export whose every byte is as its organization's key signed it. `inspect` checks what it says."""

    def __init__(self, file: IO[bytes], key: Key | None = None) -> None:
        if not is_export(file):
            raise Unproven("It is not an export, or it was cut short. A backup is for `cerebro restore`.")
        with _well_formed():
            self.archive = zipfile.ZipFile(file)
            self.seal = Seal.check(self.archive.read(SEAL), self._digest(MANIFEST), key)
            self.manifest = json.loads(self.archive.read(MANIFEST))
            if self.manifest["format"] != FORMAT:
                raise Unproven("It is in a format that this version of Cerebro does not know. Upgrade.")
            self._check_members(self.manifest["files"])
            self.organization_id = self.seal.organization_id
            self.size, self.complete = int(self.manifest["size"]), self.manifest["complete"] is True
        self.keys = signed.trusted(self.seal.key_notes, None)
        self.kinds = [
            name[1]
            for each in self.manifest["files"]
            if (name := re.fullmatch(rf"{RECORDS}(.+)\.jsonl", each))
        ]

    def links(self) -> Iterator[Link]:
        for line in self._lines(LEDGER):
            fields, canonical = _parts(line, "entry")
            entry = json.loads(canonical.decode())
            yield Link(entry["seq"], entry, canonical, fields["chain"])

    def versions(self, kind: str) -> Iterator[Version]:
        for line in self._lines(f"{RECORDS}{kind}.jsonl"):
            fields, text = _parts(line, "text")
            fields["text"] = None if text == b"null" else text
            yield Version(kind=kind, **fields)

    def notes(self, member: str) -> Iterator[bytes]:
        return (json.loads(line).encode() for line in self._lines(member))

    def objects(self, member: str) -> Iterator[dict[str, Any]]:
        """The lines of a file that an export need not have."""
        return map(json.loads, self._lines(member) if member in self.manifest["files"] else ())

    def inspect(
        self, kept: Checkpoint | None = None, watch: Watch = unwatched
    ) -> tuple[Inspection, list[Finding], list[Finding]]:
        """The pass, the faults that it found, and those that are on record as a break."""
        if kept and kept.organization_id != self.organization_id:
            raise Unproven("The checkpoint is another organization's.")
        with _well_formed():
            checkpoints = [Checkpoint.read(note, self.keys) for note in self.notes(CHECKPOINTS)]
            accepted = {each for note in self.notes(BREAKS) for each in accepted_in(note, self.keys)}
            if kept:
                # The auditor's own checkpoint is not the operator's to explain away.
                accepted.discard(contradicted(kept).fingerprint)
                checkpoints.append(kept)
            done = Inspection(self.organization_id, checkpoints, Frontier())
            done.run(watch(self.links(), "Verifying", self.size), *map(self.versions, self.kinds))
            said = [self.manifest[name] for name in ("organization", "size", "root")]
        if said != [self.organization_id, done.tree.size, encode(done.tree.root())]:
            raise Unproven("Its ledger is not the one that its manifest describes.")
        if done.withheld and self.complete:
            raise Unproven("It calls itself complete, but text is withheld from it.")
        faults = [finding for finding in done.findings if finding.fingerprint not in accepted]
        return done, faults, [finding for finding in done.findings if finding.fingerprint in accepted]

    def _check_members(self, digests: dict[str, str]) -> None:
        if sorted(self.archive.namelist()) != sorted([*digests, MANIFEST, SEAL]):
            raise Unproven("Its files are not those that its manifest lists: one was added or removed.")
        for name, digest in digests.items():
            if self._digest(name) != digest:
                raise Unproven(f"Its file {name} was changed.")

    def _digest(self, name: str) -> str:
        with self.archive.open(name) as file:
            return signed.digest_of(file)

    def _lines(self, name: str) -> Iterator[bytes]:
        with io.BufferedReader(self.archive.open(name), _BUFFER) as file:  # type: ignore[type-var]
            yield from file
