"""What the machines of one installation must agree on. They compare notes in the database."""

import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.utils.crypto import salted_hmac

from cerebro_site import database, home
from ledger import sql
from ledger.key_files import keep_first

URL = "url"


def join() -> None:
    """Unless CEREBRO_URL is set, links lead to where a web server last started, on whichever machine."""
    if not (database.is_embedded() or os.environ.get("CEREBRO_URL")):
        settings.PUBLIC_URL = _recall(URL) or settings.PUBLIC_URL


def record_url() -> None:
    """For the links that workers and commands make on other machines."""
    _replace(URL, home.public_url())


def differences() -> Iterator[str]:
    """Warnings of what this machine does not share with the one that started before it."""
    if _replace("SECRET_KEY", salted_hmac(__name__, "", algorithm="sha256").hexdigest()):
        yield (
            "the last process to start had another secret key. Unless you are changing it, give every "
            "machine the same CEREBRO_KEY_FOLDER and CEREBRO_SECRET_KEY, or sign-ins and tasks will be lost."
        )
    for name in ("KEY_FOLDER", "EVIDENCE_FOLDER"):
        folder = Path(getattr(settings, name))
        with suppress(OSError):  # Keys may be handed out in a read-only folder.
            # The mark tells a folder from any other, wherever it is mounted.
            if _replace(name, keep_first(folder / "folder-id", secrets.token_hex(16).encode()).decode()):
                yield (
                    f"the last process to start did not use {folder}. Put CEREBRO_{name} on storage that "
                    "every machine shares, or each will keep keys, checkpoints and a journal of its own."
                )


def _recall(name: str) -> str:
    return "".join(
        value for (value,) in sql.run("SELECT value FROM cerebro_site_fact WHERE name = %s", [name])
    )


def _replace(name: str, value: str) -> bool:
    """Returns whether there was another value."""
    before = _recall(name)
    sql.run(
        "INSERT INTO cerebro_site_fact VALUES (%s, %s) ON CONFLICT (name) DO UPDATE SET value = %s",
        [name, value, value],
    )
    return before not in ("", value)
