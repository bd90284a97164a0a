"""Bringing an export into this store, with its ids, its history and its own ledger."""

from hashlib import sha256
from typing import IO

from django.db import DataError, IntegrityError, connection, transaction

from cerebro.errors import Conflict, Invalid
from governance import evidence
from governance.actions.checkups import alone
from governance.actions.import_rows import Imported, Importer
from governance.proof import keys
from ledger import archive, signed
from ledger.archive import Export
from ledger.inspection import Inspection
from ledger.notes import Unproven
from ledger.progress import Watch, unwatched
from ledger.tenancy import tenant
from ledger.verify import Kept


def import_export(
    file: IO[bytes], kept: Kept, *, dry_run: bool = False, watch: Watch = unwatched
) -> Imported:
    """The operator's import. It adds the entries that this store lacks, all of them or none."""
    export, inspection = _verified(file, kept, watch)
    importer = Importer(export, watch)
    with alone(export.organization_id):
        try:
            with tenant(export.organization_id), transaction.atomic():
                importer.run(inspection)
                connection.check_constraints()
                transaction.set_rollback(dry_run)
        except (IntegrityError, DataError) as error:
            problem = str(error).splitlines()[0]
            raise Conflict(
                f"The export does not fit this store, so nothing was imported: {problem}"
            ) from None
        if not dry_run:
            _keep_evidence(export)
    return importer.result


def _verified(file: IO[bytes], kept: Kept, watch: Watch) -> tuple[Export, Inspection]:
    try:
        export = Export(file, kept.key)
        inspection, faults, _ = export.inspect(kept.checkpoint(export.keys), watch)
        known = keys.public_keys(export.organization_id)
        vouched = {key for each in known for key in signed.trusted(export.seal.key_notes, each)}
    except Unproven as error:
        raise Invalid(f"The export does not verify. {error}") from None
    if faults:
        raise Invalid(f"The export does not verify. {faults[0].message} `cerebro verify` lists every fault.")
    if not export.complete:
        raise Invalid("This is an auditor's download, which lacks private text. Use `cerebro export`.")
    if known and not kept.key and export.seal.key not in vouched:
        raise Invalid("No key that this store knows for the organization signed it. Name its key with --key.")
    return export, inspection


def _keep_evidence(export: Export) -> None:
    """After the commit, or the checkpoints would be ahead of the ledger. No private key is exported."""
    organization_id = export.organization_id
    for key_note in export.seal.key_notes:
        evidence.keep(organization_id, f"keys/{key_note.file_name}", key_note.data)
    for note in export.notes(archive.BREAKS):
        evidence.keep(organization_id, f"breaks/{sha256(note).hexdigest()}.txt", note)
    for note in export.notes(archive.CHECKPOINTS):
        name = signed.Checkpoint.read(note, export.keys).file_name
        evidence.keep(organization_id, f"checkpoints/{name}", note)
    if keys.stored_signer(organization_id) is None:
        keys.start_new_key(organization_id)
