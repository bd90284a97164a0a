"""Where the embedded server keeps its files, and who may reach them."""

import hashlib
import os
import pwd
import stat
import subprocess
from pathlib import Path
from typing import Any

from cerebro_site import home
from cerebro_site.errors import SetupError

# A socket's whole path must fit in about 100 bytes.
LONGEST_SOCKET_FOLDER = 85


def database_folder() -> Path:
    return home.data_folder() / "database"


def socket_folder() -> Path:
    folder = database_folder()
    # To libpq, a comma separates two hosts.
    if len(bytes(folder)) <= LONGEST_SOCKET_FOLDER and "," not in str(folder):
        return folder
    return Path("/tmp") / f"cerebro-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"


def as_server_user() -> dict[str, Any]:
    """Arguments for `subprocess` that run a program as the server's user. PostgreSQL refuses to be root."""
    arguments: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    if os.geteuid() == 0:
        account = pwd.getpwuid(_server_uid())
        arguments |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return arguments


def make_folders() -> None:
    """Make the server's folders. Whoever can open them can do anything to the database."""
    if os.geteuid() == 0:
        _let_server_through(home.data_folder())
    for folder in (database_folder(), socket_folder()):
        if not os.path.lexists(folder):
            folder.mkdir(mode=0o700)
            os.chown(folder, _server_uid(), -1)
        status = folder.lstat()
        if status.st_uid != _server_uid() or status.st_mode & 0o077:
            raise SetupError(
                f"{folder} must be a folder that only the database's user (uid {_server_uid()}) can open. "
                "Correct its owner, and set its mode to 700."
            )


def _server_uid() -> int:
    if os.geteuid() != 0:
        return os.geteuid()
    return home.data_folder().stat().st_uid or pwd.getpwnam("nobody").pw_uid


def _let_server_through(folder: Path) -> None:
    for parent in reversed(folder.parents):
        if not _server_can_enter(parent):
            raise SetupError(
                f"PostgreSQL does not run as root, and other users cannot enter {parent}. "
                "Set CEREBRO_HOME to a folder outside it, such as /var/lib/cerebro, "
                "or run Cerebro as an ordinary user."
            )
    if not _server_can_enter(folder):
        folder.chmod(folder.stat().st_mode | stat.S_IXOTH)


def _server_can_enter(folder: Path) -> bool:
    return subprocess.run(["test", "-x", folder], **as_server_user()).returncode == 0
