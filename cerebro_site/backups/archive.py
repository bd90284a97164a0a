"""The backup file: a zip of a manifest, each table as PostgreSQL's COPY writes it, and the evidence.

It holds no SQL. The tables come from the migrations that it names, so it suits any server and any schema.
It holds no secret key either, or whoever found an old backup could sign a history of their own.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from psycopg import sql

from cerebro_site.errors import SetupError
from governance import evidence
from governance.management.output import writing
from governance.privacy import journal
from ledger import chain
from ledger.models import Ledger
from ledger.progress import with_bar

FORMAT = 1
MANIFEST = "manifest.json"
# Sessions would sign people back in, and tasks would run again.
LEFT_OUT = {"django_session", "django_q_ormq", "django_q_task"}
# A refresh token that was used since would work again.
LEFT_OUT |= {f"oauth2_provider_{name}" for name in ("accesstoken", "refreshtoken", "grant")}
# It counts failures under a hash of what was typed as a name, which may have been a password.
LEFT_OUT |= {"domains_cacheentry"}
CHUNK = 1 << 20
_SHELVES = ("breaks", "checkpoints", "keys")
_EVIDENCE = re.compile(rf"evidence/(\w+)/(journal\.jsonl|(?:{'|'.join(_SHELVES)})/[\w-]+\.txt)")


class Manifest(NamedTuple):
    format: int
    cerebro: str
    made_at: str
    # The last migration of each app.
    migrations: list[list[str]]
    tables: list[str]


def own_tables() -> list[str]:
    return sorted(connection.introspection.django_table_names(only_existing=True))


def listed(names: list[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))


def write(path: Path) -> Manifest:
    """Write one snapshot of the database, to an owner-only file that is either complete or absent."""
    with writing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        _write_evidence(archive)
        return _write_snapshot(archive)


def _write_evidence(archive: ZipFile) -> None:
    """Before the snapshot, so that no checkpoint is ahead of the backup's ledger."""
    for organization_id in Ledger.objects.order_by("pk").values_list("pk", flat=True):
        notes = (path for shelf in _SHELVES for path in evidence.kept(organization_id, shelf))
        for path in (*notes, *filter(evidence.is_there, [journal.path_of(organization_id)])):
            archive.write(path, f"evidence/{path.relative_to(settings.EVIDENCE_FOLDER)}")


def _write_snapshot(archive: ZipFile) -> Manifest:
    tables = [table for table in own_tables() if table not in LEFT_OUT]
    with transaction.atomic(durable=True), connection.connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        # This keeps out migrations and restores. Reads and writes go on.
        cursor.execute(sql.SQL("LOCK {} IN ACCESS SHARE MODE").format(listed(tables)))
        cursor.execute("SET LOCAL DateStyle = ISO")
        migrations = [list(node) for node in MigrationLoader(None).graph.leaf_nodes()]
        manifest = Manifest(FORMAT, version("cerebro"), chain.timestamp(timezone.now()), migrations, tables)
        archive.writestr(MANIFEST, json.dumps(manifest._asdict(), indent=2))
        for table in with_bar(tables, "Backing up", len(tables)):
            statement = sql.SQL("COPY {} TO STDOUT (HEADER)").format(sql.Identifier(table))
            with archive.open(_member(table), "w", force_zip64=True) as file, cursor.copy(statement) as rows:
                for row in rows:
                    file.write(row)
    return manifest


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """It is read through first: PostgreSQL would quote a damaged row in its log."""
    try:
        archive = ZipFile(path)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    except BadZipFile:
        raise SetupError(f"{path} is not a backup of Cerebro, or it was cut short.") from None
    with archive:
        if not _is_intact(archive):
            raise SetupError(f"{path} is damaged. Nothing was changed.")
        yield archive, _manifest(path, archive)


def _is_intact(archive: ZipFile) -> bool:
    try:
        return archive.testzip() is None
    except Exception:  # What a damaged zip raises depends on where the damage is.
        return False


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    newer = SetupError(f"{path} was made by a later version of Cerebro. Upgrade, then restore it.")
    try:
        fields = json.loads(archive.read(MANIFEST))
        if fields["format"] > FORMAT:
            raise newer
        manifest = Manifest(**fields)
        for table in manifest.tables:
            archive.getinfo(_member(table))
    except KeyError, TypeError, ValueError:
        raise SetupError(f"{path} is not a backup of Cerebro. An export is for `cerebro import`.") from None
    if not {tuple(node) for node in manifest.migrations} <= MigrationLoader(None).graph.nodes.keys():
        raise newer
    return manifest


def load(archive: ZipFile, table: str) -> None:
    with archive.open(_member(table)) as file, connection.connection.cursor() as cursor:
        columns = file.readline().decode().split()
        statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(table), listed(columns))
        with cursor.copy(statement) as rows:
            while chunk := file.read(CHUNK):
                rows.write(chunk)


def load_evidence(archive: ZipFile, organization_id: str) -> None:
    """No file that is there is replaced. The keys come last, so they show that the rest is in place."""
    for name in sorted(archive.namelist()):
        if (found := _EVIDENCE.fullmatch(name)) and found[1] == organization_id:
            evidence.keep(organization_id, found[2], archive.read(name))


def _member(table: str) -> str:
    return f"tables/{table}.tsv"
