"""The data folder, and the few facts about an installation that are kept in it."""

import os
import re
import secrets
import tempfile
from pathlib import Path

import platformdirs

from cerebro_site.errors import SetupError
from ledger.key_files import keep_first

DEFAULT_URL = "http://127.0.0.1:8000"
_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/\S*)?")


def data_folder() -> Path:
    if chosen := os.environ.get("CEREBRO_HOME"):
        return Path(chosen).expanduser().resolve()
    # Root's own folder is closed to the unprivileged user that PostgreSQL runs as.
    return Path("/var/lib/cerebro") if os.geteuid() == 0 else platformdirs.user_data_path("cerebro")


def switch_to_demo() -> None:
    """Give this process and its children a data folder beside the real one, and nothing of the real store."""
    os.environ["CEREBRO_HOME"] = f"{data_folder()}-demo"
    for name in ("DATABASE_URL", "CEREBRO_EVIDENCE_FOLDER", "CEREBRO_KEY_FOLDER", "CEREBRO_EMAIL_URL"):
        os.environ.pop(name, None)


def data_file(name: str) -> Path:
    """A path in the data folder, which is made if it is missing."""
    folder = data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SetupError(
            f"Cannot write to the data folder {folder}: {error.strerror}. "
            "Set CEREBRO_HOME to a folder of your own."
        ) from error
    return folder / name


def is_temporary() -> bool:
    temporary = (tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm", "/run")
    return any(data_folder().is_relative_to(Path(folder).resolve()) for folder in temporary)


def key_folder() -> Path:
    return Path(os.environ.get("CEREBRO_KEY_FOLDER") or data_file("keys"))


def refuse_root_in_anothers_folder() -> None:
    """The keys and checkpoints that root wrote would be closed to the user who runs the server."""
    folder = key_folder()
    if os.geteuid() == 0 and folder.exists() and (owner := folder.stat().st_uid):
        raise SetupError(
            f"{folder} belongs to the user with id {owner}, who could not read what root wrote there. "
            f"Run Cerebro as that user, for example with `sudo -E -u '#{owner}'`."
        )


def secret_key() -> str:
    """It signs the queue's pickles, so the database must never learn it."""
    if chosen := os.environ.get("CEREBRO_SECRET_KEY"):
        return chosen
    path = key_folder() / "django.secret"
    try:
        return keep_first(path, secrets.token_urlsafe(50).encode()).decode().strip()
    except OSError as error:
        raise SetupError(
            f"Cannot keep the secret key in {path}: {error.strerror}. "
            "Set CEREBRO_KEY_FOLDER to a folder of your own, or give the key in CEREBRO_SECRET_KEY."
        ) from error


def public_url() -> str:
    """Where people and agents reach this installation, without a final slash."""
    if chosen := os.environ.get("CEREBRO_URL"):
        if not _URL.fullmatch(chosen):
            raise SetupError("CEREBRO_URL must look like https://memory.example.com.")
        return chosen.rstrip("/")
    try:
        return data_file("last-url").read_text() or DEFAULT_URL
    except FileNotFoundError:
        return DEFAULT_URL


def record_url(url: str) -> None:
    data_file("last-url").write_text(url)
