"""`cerebro verify`: checks what an organization's key has signed. It needs no database and no Django."""

import argparse
import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import IO, Any, NamedTuple

from ledger import archive, inline_seal, merkle, signed
from ledger.findings import Finding, messages_of
from ledger.inspection import raw
from ledger.notes import Key, Note, Unproven, decode
from ledger.progress import with_bar
from ledger.signed import Checkpoint, KeyNote, Seal

SHOWN = 50
LARGEST_PROOF = 1 << 20


class Proved(Enum):
    """How far the key that signed a file is tied to something that the auditor kept."""

    VERIFIED = ""
    VERIFIED_TO_CHECKPOINT = (
        "Its key does not lead back to the one that signed your checkpoint, so anyone could have added "
        "what the checkpoint does not cover. Get the present key from the organization, and give --key."
    )
    SELF_CONSISTENT = (
        "It was checked only against itself, so anyone could have made it. "
        "To know who did, give --key or --checkpoint."
    )


class Verdict(NamedTuple):
    proved: Proved
    has_breaks: bool = False


@dataclass(frozen=True)
class Kept:
    """What the auditor got earlier, and so need not take from the file that is in question."""

    key: Key | None
    checkpoint_note: bytes | None

    def checkpoint(self, keys: Iterable[Key]) -> Checkpoint | None:
        if self.checkpoint_note is None:
            return None
        try:
            return Checkpoint.read(self.checkpoint_note, [*keys, *filter(None, [self.key])])
        except Unproven as error:
            raise Unproven(f"Your checkpoint does not go with this file. {error}") from None

    def proves(self, signer: Key, key_notes: list[KeyNote]) -> Proved:
        """Of a file that passed its checks. Anyone can put a true key's note beside a key of their own."""
        if self.key:
            return Proved.VERIFIED
        if self.checkpoint_note is None:
            return Proved.SELF_CONSISTENT
        known = Note.parse(self.checkpoint_note).signer(signed.trusted(key_notes, None))
        return (
            Proved.VERIFIED if signer in signed.trusted(key_notes, known) else Proved.VERIFIED_TO_CHECKPOINT
        )


def printable(line: str) -> str:
    """Parts of a line come from what is being checked, which must not move the cursor or start a line."""
    return "".join(each if each.isprintable() else "?" for each in line)


def say(line: str) -> None:
    print(printable(line))


def say_findings(findings: list[Finding]) -> None:
    messages = messages_of(findings)
    for message in messages[:SHOWN]:
        say(f"  {message}")
    if len(messages) > SHOWN:
        say(f"  And {len(messages) - SHOWN:,} more.")


def check_export(file: IO[bytes], kept: Kept) -> Verdict:
    export = archive.Export(file, kept.key)
    checkpoint = kept.checkpoint(export.keys)
    done, faults, breaks = export.inspect(checkpoint, with_bar)
    say(f"An export signed by {export.seal.key}")
    say(
        f"{done.tree.size:,} entries and {done.versions:,} versions. "
        f"Versions erased: {done.erased:,}. Reason removed: {done.reworded:,}. "
        f"Text withheld: {done.withheld:,}."
    )
    if done.frozen or done.repairs:
        say(f"Repairs in its ledger: {done.repairs}. Frozen when exported: {'yes' if done.frozen else 'no'}.")
    if breaks:
        say("Damage that the operator has put on record:")
        say_findings(breaks)
    if faults:
        say("Damage:")
        say_findings(faults)
        raise Unproven("It does not match its ledger.")
    if checkpoint:
        say(f"Its first {checkpoint.size:,} entries are those of your checkpoint.")
    return Verdict(kept.proves(export.seal.key, export.seal.key_notes), bool(breaks))


def check_sealed(digest: str, seal_note: bytes, kept: Kept) -> Verdict:
    seal = Seal.check(seal_note, digest, kept.key)
    checkpoint = kept.checkpoint(signed.trusted(seal.key_notes, None))
    if (proved := kept.proves(seal.key, seal.key_notes)) == Proved.VERIFIED_TO_CHECKPOINT:
        raise Unproven("Its key does not lead back to the one that signed your checkpoint. Give --key.")
    say(f"A file signed by {seal.key}")
    for name, value in seal.facts.items():
        say(f"  {name}: {json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value}")
    if checkpoint:
        say("Your checkpoint vouches for its key. Only an export shows that the ledger extends it.")
    return Verdict(proved)


def check_proof(proof: Any, kept: Kept) -> Verdict:
    """A reply of the endpoint for inclusion proofs, or of that for consistency proofs."""
    key_notes = [KeyNote.read(note.encode()) for note in proof["keys"]]
    keys = signed.trusted(key_notes, None)
    latest = Checkpoint.read(proof["checkpoint"].encode(), signed.trusted(key_notes, kept.key))
    hashes = [decode(each) for each in proof["hashes"]]
    if "earlier" in proof:
        earlier = Checkpoint.read(proof["earlier"].encode(), keys)
        if not merkle.extends(earlier.size, earlier.root, latest.size, latest.root, hashes):
            raise Unproven("The later checkpoint does not extend the earlier.")
        shown, known = f"Checkpoint {latest.size} extends checkpoint {earlier.size}.", [earlier, latest]
    else:
        leaf = merkle.leaf_hash(raw(proof["chain"]))
        if not merkle.includes(proof["seq"] - 1, leaf, latest.size, latest.root, hashes):
            raise Unproven("The checkpoint does not hold this entry.")
        shown, known = f"Checkpoint {latest.size} holds entry {proof['seq']}, {proof['chain']}.", [latest]
    if kept.checkpoint(keys) not in (None, *known):
        raise Unproven("The proof is not about your checkpoint.")
    say(shown)
    return Verdict(kept.proves(Note.parse(proof["checkpoint"].encode()).signer(keys), key_notes))


def check(path: Path, kept: Kept) -> Verdict:
    with path.open("rb") as file:
        is_export = archive.is_export(file)
        file.seek(0)
        if is_export:
            return check_export(file, kept)
        if inside := inline_seal.find(file):
            return check_sealed(inside.digest, inside.seal, kept)
        file.seek(0)
        try:
            return check_proof(json.loads(file.read(LARGEST_PROOF)), kept)
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            raise Unproven(
                "It is not an export, a report or a proof, or it was cut short or saved again by another "
                "program. A checkpoint goes after --checkpoint, and a backup is for `cerebro restore`."
            ) from None


def add_kept_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--checkpoint", type=_bytes_of, metavar="FILE", help="a checkpoint that you kept")
    parser.add_argument("--key", type=_key, help="a public key that you kept, or a file that holds it")


def _bytes_of(name: str) -> bytes:
    try:
        return Path(name).read_bytes()
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot read {name}: {error.strerror}") from None


def _key(given: str) -> Key:
    data = given.encode() if given.startswith("cerebro/org_") else _bytes_of(given)
    try:
        if data.startswith(signed.KEY.encode()):
            return KeyNote.read(data).key
        return Key.parse(data.decode(errors="replace").strip())
    except Unproven as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="cerebro verify",
        description="Check an export, a signed file or a proof, with no database. The last line is the "
        "verdict: VERIFIED, VERIFIED_TO_CHECKPOINT or, with nothing that you kept, SELF_CONSISTENT (exit "
        "status 0); one of those and _WITH_BREAKS (3); or FAILED (1).",
    )
    parser.add_argument("file", type=Path)
    add_kept_arguments(parser)
    options = parser.parse_args(arguments)
    try:
        verdict = check(options.file, Kept(options.key, options.checkpoint))
    except OSError as error:
        parser.error(f"cannot read {error.filename}: {error.strerror}")
    except Unproven as error:
        say(f"{options.file}: {error}")
        say("FAILED")
        sys.exit(1)
    if caveat := verdict.proved.value:
        say(caveat)
    say(verdict.proved.name + "_WITH_BREAKS" * verdict.has_breaks)
    sys.exit(3 if verdict.has_breaks else 0)
