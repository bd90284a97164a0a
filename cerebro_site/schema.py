"""Bringing the database to the state that this version of the code expects."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from cerebro_site import database
from cerebro_site.errors import SetupError
from ledger import sql
from ledger.locks import holding

OLDEST_PGVECTOR = (0, 8)  # The first whose filtered index scans go on until they have enough rows.


@contextmanager
def connected() -> Iterator[None]:
    with database.running():
        try:
            connection.ensure_connection()
        except OperationalError as error:
            hint = "" if database.is_embedded() else "\nCheck DATABASE_URL, and that its server is running."
            raise SetupError(f"Cannot connect to the database: {str(error).strip()}{hint}") from error
        yield


@contextmanager
def migrated() -> Iterator[None]:
    with connected():
        if _is_behind():
            with migrating():
                if _is_behind():  # Unless the process that we waited for has done it.
                    print("Setting up the database's tables...", file=sys.stderr)
                    call_command("migrate", interactive=False, verbosity=0)
        yield


@contextmanager
def migrating() -> Iterator[None]:
    with setup_lock():
        _require_pgvector()
        # All or nothing the first time: the rows that define the scopes are made after the last migration,
        # and an interruption there would leave a database that looks finished.
        with nullcontext() if MigrationRecorder(connection).has_table() else transaction.atomic():
            yield


def setup_lock() -> AbstractContextManager[bool]:
    """Let one process at a time, on any machine, change the schema or the roles."""
    return holding("setup")


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _require_pgvector() -> None:
    [(version,)] = sql.run(
        "SELECT max(coalesce(installed_version, default_version)) FROM pg_available_extensions "
        "WHERE name = 'vector'"
    )
    if not version or tuple(map(int, version.split(".")[:2])) < OLDEST_PGVECTOR:
        found = f"pgvector {version}" if version else "no pgvector"
        raise SetupError(
            f"The database at DATABASE_URL has {found}, and Cerebro needs pgvector 0.8 or later. "
            "Install it on that server, or unset DATABASE_URL to use the embedded database."
        )
    try:
        sql.run("CREATE EXTENSION IF NOT EXISTS vector")
    except DatabaseError as error:
        raise SetupError(
            "The user in DATABASE_URL may not enable pgvector. "
            "Have a superuser run `CREATE EXTENSION vector` in that database, then try again."
        ) from error
