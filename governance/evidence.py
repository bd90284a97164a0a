"""The folder outside the database that holds what must outlive it, or testify against it.

Each organization has `checkpoints/`, `keys/` (public ones) and `breaks/` there. Nothing in it is text that
people wrote, so it can be copied to an auditor as it is.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings

from ledger.signed import file_name


def evidence_folder(organization_id: str) -> Path:
    """The organization's folder, which is made if it is missing."""
    root = Path(settings.EVIDENCE_FOLDER)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root / file_name(organization_id)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def is_there(path: Path) -> bool:
    """`Path.exists` also says no if it may not look, and evidence would then be passed over in silence."""
    try:
        path.stat()
    except FileNotFoundError:
        return False
    return True


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with writing_whole(path) as draft:
        draft.write(content)


@contextmanager
def writing_whole(path: Path) -> Iterator[IO[bytes]]:
    """Write an owner-only file so that, even after a power cut, it is either complete or as it was."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def kept(organization_id: str, shelf: str) -> list[Path]:
    """The notes in one of the organization's folders, in the order of their names."""
    folder = evidence_folder(organization_id) / shelf
    # `glob` would take a folder that it may not read for an empty one.
    return sorted(path for path in folder.iterdir() if path.suffix == ".txt") if is_there(folder) else []


def keep(organization_id: str, name: str, content: bytes) -> None:
    """Add a file, unless it is there. Evidence is never overwritten."""
    path = evidence_folder(organization_id) / name
    if not is_there(path):
        write_whole(path, content)
