"""An organization's signing key, kept outside the database and apart from the evidence that it signs."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from cerebro.errors import Unavailable
from governance import evidence
from ledger import chain, signed, sql
from ledger.notes import Key, Signer, Unproven
from ledger.signed import KeyNote, Seal


def seal(organization_id: str, digest: str, **facts: Any) -> bytes:
    """Sign a file's hex SHA-256, and facts about it."""
    return Seal.make(digest, facts, signer(organization_id), key_notes(organization_id))


def key_notes(organization_id: str) -> list[KeyNote]:
    """Every key that the organization has had, oldest first. A damaged note vouches for nothing."""
    notes = []
    for path in evidence.kept(organization_id, "keys"):
        with suppress(Unproven):
            notes.append(KeyNote.read(path.read_bytes()))
    return sorted(notes, key=lambda note: note.since)


def public_keys(organization_id: str) -> list[Key]:
    return [note.key for note in key_notes(organization_id)]


def signer(organization_id: str) -> Signer:
    """The present key. The first is made when it is first needed; a lost one is never replaced unasked."""
    with _turn(organization_id):
        if present := stored_signer(organization_id):
            _introduce(organization_id, present)
            return present
        if is_lost(organization_id):
            raise Unavailable(
                "The signing key is missing. The operator can put it back in the key folder, "
                "or start a new one with `cerebro key --rotate`.",
                code="no_signing_key",
            )
        return start_new_key(organization_id)


def current(organization_id: str) -> Key | None:
    """The present public key, or None if its private half is missing."""
    with suppress(Unavailable):
        return signer(organization_id).key
    return None


def is_lost(organization_id: str) -> bool:
    return stored_signer(organization_id) is None and bool(key_notes(organization_id))


def stored_signer(organization_id: str) -> Signer | None:
    try:
        return Signer(signed.origin(organization_id), bytes.fromhex(_secret(organization_id).read_text()))
    except FileNotFoundError, ValueError:
        return None


def start_new_key(organization_id: str) -> Signer:
    """The present key, if there is one, vouches for the new one and is destroyed."""
    with _turn(organization_id):
        seed = secrets.token_bytes(32)
        new = Signer(signed.origin(organization_id), seed)
        # Whichever step a crash comes after, the stored key is one that auditors can trust.
        if old := stored_signer(organization_id):
            _introduce(organization_id, new, old)
        evidence.write_whole(_secret(organization_id), seed.hex().encode())
        _introduce(organization_id, new)
    return new


def _introduce(organization_id: str, new: Signer, *vouching: Signer) -> None:
    facts = {"key": str(new.key), "since": chain.timestamp(timezone.now())}
    note = KeyNote.read(signed.statement(signed.KEY, facts, new, *vouching))
    evidence.keep(organization_id, f"keys/{note.file_name}", note.data)


def _secret(organization_id: str) -> Path:
    return Path(settings.KEY_FOLDER) / f"{signed.file_name(organization_id)}.key"


@contextmanager
def _turn(organization_id: str) -> Iterator[None]:
    with transaction.atomic():
        sql.lock_names([f"signing key {organization_id}"])
        yield
