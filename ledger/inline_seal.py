"""A seal inside the file that it signs, so that the two cannot be parted. No Django: see docs/reports.md.

It stands in base64 after the file's last `MARK`, and signs the file as it was with zeros in its place.
"""

import hashlib
import os
import re
from collections.abc import Callable
from typing import IO, NamedTuple

from ledger.notes import decode, encode

MARK = b"cerebro-seal:"
# As far from the end as a zip's comment can start.
_TAIL = 1 << 16
_BLOCK = 1 << 20
_BASE64 = re.compile(rb"[A-Za-z0-9+/=]*")


class Found(NamedTuple):
    start: int
    text: str
    digest: str

    @property
    def seal(self) -> bytes:
        return decode(self.text)


def find(file: IO[bytes]) -> Found | None:
    """The file's seal, and the SHA-256 that it has to be on."""
    offset = file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL))
    before, mark, after = file.read().rpartition(MARK)
    match = _BASE64.match(after)
    if not (mark and match):
        return None
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(min(_BLOCK, offset - file.tell())):
        digest.update(block)
    digest.update(before + mark + b"0" * match.end() + after[match.end() :])
    return Found(offset + len(before + mark), match[0].decode(), digest.hexdigest())


def sign(file: IO[bytes], end_with: Callable[[str], None], seal: Callable[[str], bytes]) -> None:
    """Have `end_with` write the file's ending around a blank, and fill that with the `seal` on its digest."""
    end_with(MARK.decode() + "0" * len(encode(seal("0" * 64))))
    blank = find(file)
    assert blank
    file.seek(blank.start)
    file.write(encode(seal(blank.digest)).encode())
