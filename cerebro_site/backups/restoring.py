"""A restore is one transaction, journal included: nobody sees the backup's erased text or lost rights."""

from pathlib import Path
from zipfile import ZipFile

import psycopg
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql

from cerebro_site import schema
from cerebro_site.backups import archive
from cerebro_site.backups.archive import Manifest, listed
from cerebro_site.backups.recovery import Restored, recover
from cerebro_site.errors import SetupError
from domains.models import Organization
from governance.privacy import journal
from ledger.models import Ledger
from ledger.progress import with_bar
from memories.models import Space
from memories.search import spaces

LOCK_ATTEMPTS = 100


def restore(path: Path, *, overwrite: bool) -> tuple[Manifest, list[Restored]]:
    with archive.opened(path) as (backup, manifest), schema.setup_lock(), transaction.atomic(durable=True):
        _refuse_to_overwrite(overwrite)
        tables = [*archive.own_tables(), "django_migrations"]
        _lock(tables)
        _refuse_to_overwrite(overwrite)  # Someone may have written while we waited.
        for organization_id in Ledger.objects.values_list("pk", flat=True):
            journal.catch_up(organization_id)
        _run("DROP TABLE {}", tables)
        try:
            _load(backup, manifest)
        except (psycopg.DataError, psycopg.IntegrityError, psycopg.ProgrammingError) as error:
            # The error's own words may quote a memory.
            raise SetupError(f"{path} is damaged ({error.sqlstate}). Nothing was changed.") from None
        call_command("migrate", interactive=False, verbosity=0)
        for space in Space.objects.all():
            spaces.create_indexes(space)
        _run("ANALYZE {}", archive.own_tables())
        return manifest, [recover(each, backup) for each in Organization.objects.order_by("slug")]


def _refuse_to_overwrite(overwrite: bool) -> None:
    if not overwrite and Organization.objects.exists():
        raise SetupError(
            "This installation has data, and a restore replaces all of it. "
            "Make a backup of it first, then add --overwrite."
        )


def _run(statement: str, tables: list[str]) -> None:
    connection.connection.execute(sql.SQL(statement).format(listed(tables)))


def _lock(tables: list[str]) -> None:
    """Requests lock tables in any order. If we give way before a deadlock is noticed, none of them fails."""
    for _ in range(LOCK_ATTEMPTS):
        try:
            with transaction.atomic():
                _run("SET LOCAL lock_timeout = 500; LOCK {}; SET LOCAL lock_timeout = 0", tables)
            return
        except psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected:
            continue
    raise SetupError("The database is too busy. Nothing was changed. Stop Cerebro, then restore.")


def _load(backup: ZipFile, manifest: Manifest) -> None:
    """Make the tables as they were when the backup was made, and fill them."""
    state = MigrationExecutor(connection).migrate([(app, name) for app, name in manifest.migrations])
    connection.check_constraints()
    # Triggers guard the ledger against the very thing that a restore does. Foreign keys are still checked.
    for table in manifest.tables:
        _run("ALTER TABLE {} DISABLE TRIGGER USER", [table])
    _run("TRUNCATE {} CASCADE", manifest.tables)  # Tables that a backup leaves out refer to these.
    for table in with_bar(manifest.tables, "Restoring", len(manifest.tables)):
        archive.load(backup, table)
    connection.connection.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
    for table in manifest.tables:
        _run("ALTER TABLE {} ENABLE TRIGGER USER", [table])
    models = state.apps.get_models(include_auto_created=True)
    for statement in connection.ops.sequence_reset_sql(no_style(), models):
        connection.connection.execute(statement)
    ContentType.objects.clear_cache()
