"""Warnings about how an outside PostgreSQL is set up."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.core import checks

from cerebro_site import schema
from ledger import sql

# Unless it has one of these values, each logs statements that succeed, and their values with them.
QUIET = {
    "log_min_duration_statement": ["-1"],
    "log_min_duration_sample": ["-1"],
    "log_transaction_sample_rate": ["0"],
    "log_statement": ["none", "ddl"],
}
_LOGGED = "SELECT name, setting FROM pg_settings WHERE name = ANY(%s) AND current_setting(%s) <> '0'"
_LENGTH = "log_parameter_max_length"


def narrow_encoding() -> Iterator[str]:
    [(encoding,)] = sql.run("SELECT current_setting('server_encoding')")
    if encoding != "UTF8":
        yield (
            f"the database's encoding is {encoding}, so some text cannot be saved. Make one with "
            "ENCODING 'UTF8' TEMPLATE template0, and move to it with `cerebro backup` and `restore`."
        )


def logged_text() -> Iterator[str]:
    """A stock server's log cannot hold users' text: see `binding`."""
    for name, value in sql.run(_LOGGED, [list(QUIET), _LENGTH]):
        if value not in QUIET[name]:
            yield (
                f"With {name} = {value}, PostgreSQL logs the text of memories, beyond any erasure. "
                f"As a superuser: ALTER DATABASE NAME SET {_LENGTH} = 0;"
            )


def database_log(databases: Sequence[str] | None = None, **_: Any) -> list[checks.Warning]:
    if not databases:
        return []
    with schema.connected():
        return [checks.Warning(message, id="cerebro.W001") for message in logged_text()]
