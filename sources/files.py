"""The files of a folder or a zip. Hidden ones are left out, and no link is followed."""

import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cerebro.errors import Invalid, NotFound
from sources import reading
from sources.reading.sections import Unreadable

MEBIBYTE = 2**20
LARGEST_FILE = 50 * MEBIBYTE
_NOT_CONTENT = (".", "~$", "__MACOSX", "node_modules")


class File(NamedTuple):
    path: str
    load: Callable[[], bytes]
    why_skipped: str = ""


def name_of(path: str) -> str:
    return unicodedata.normalize("NFC", path.encode(errors="backslashreplace").decode())


def _file(path: str, load: Callable[[], bytes], why_skipped: str = "") -> File:
    name = name_of(path)
    return File(name, load, why_skipped or reading.why_skipped(name))


def _require_small(size: int) -> None:
    if size > LARGEST_FILE:
        raise Unreadable(f"It is larger than {LARGEST_FILE // MEBIBYTE} MiB. Split it.")


def no_links(name: str, flags: int) -> int:
    """An opener for `open`."""
    return os.open(name, flags | os.O_NOFOLLOW)


def resolved(path: Path) -> Path:
    """A path that the operator named, which may itself be a link."""
    try:
        return path.resolve(strict=True)
    except FileNotFoundError, NotADirectoryError:
        raise NotFound(f"There is no file or folder {path}.") from None


def _load(path: Path) -> bytes:
    try:
        with open(path, "rb", opener=no_links) as file:
            _require_small(os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise Unreadable(f"{error.strerror}.") from None


def alone(path: Path) -> File:
    return File(name_of(path.name), partial(_load, path), reading.why_skipped(f"_{path.suffix}"))


def in_folder(root: Path) -> list[File]:
    odd = "Links and special files are not followed."
    found = [
        _file(name, partial(_load, Path(entry)), "" if entry.is_file(follow_symlinks=False) else odd)
        for name, entry in _entries(root)
    ]
    return sorted(found, key=lambda file: file.path)


def paths_in(root: Path) -> list[tuple[str, Path]]:
    """The name and path of each plain file, for a reader that streams them."""
    plain = ((name, entry) for name, entry in _entries(root) if entry.is_file(follow_symlinks=False))
    return sorted((name_of(name), Path(entry)) for name, entry in plain)


def _entries(root: Path) -> list[tuple[str, os.DirEntry[str]]]:
    """All or nothing: a folder that cannot be listed would look as if its files had been removed."""
    try:
        return list(_walk(root, ""))
    except OSError as error:
        where = Path(error.filename).relative_to(root.parent)
        raise Invalid(f"The folder {where} cannot be read: {error.strerror}.") from None


def _walk(folder: Path, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for entry in list(os.scandir(folder)):
        if entry.name.startswith(_NOT_CONTENT):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry


def _path_in_zip(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and PowerShell writes backslashes."""
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode().replace("\\", "/")
    return member.filename.replace("\\", "/")


def in_zip(archive: zipfile.ZipFile) -> list[File]:
    def load(member: zipfile.ZipInfo) -> bytes:
        _require_small(member.file_size)
        try:
            with archive.open(member) as file:
                return file.read(LARGEST_FILE)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise Unreadable(f"It cannot be unpacked: {error}") from None

    members = {_path_in_zip(member): member for member in archive.infolist() if not member.is_dir()}
    return [
        _file(name, partial(load, member))
        for name, member in sorted(members.items())
        if not any(part.startswith(_NOT_CONTENT) for part in PurePosixPath(name).parts)
    ]
