"""Secrets of the whole installation. They lie in the key folder, out of the database's reach."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile


def keep_first(path: Path, secret: bytes) -> bytes:
    """The secret in the file, which is this one if there was none. Of machines that race, the first wins."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix=".", buffering=0) as draft, suppress(FileExistsError):
            draft.write(secret)
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_bytes()
