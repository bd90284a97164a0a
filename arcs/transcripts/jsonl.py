"""Read JSON Lines in bounded memory, however long a line is."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

# In characters. Longer lines hold images and tool output, so their strings are cut while they are read.
CHUNK, LONGEST_STRING, LONGEST_LINE = 2**19, 2**15, 2**22

_HALF_AN_ESCAPE = re.compile(r"\\(?:u\w{0,3})?\Z")
# What `errors="surrogateescape"` makes of a byte that is not UTF-8.
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")


def records(file: TextIO) -> Iterator[dict[str, Any] | int]:
    """Each line's object, or its number if it is damaged. A last line still being written is left out.

    Damage can cut a character in two, but a whole record with a stray byte was saved in another encoding.
    """
    number = 0
    while line := file.readline(CHUNK):
        number += 1
        if len(line) == CHUNK and not line.endswith("\n"):
            line = _shortened(line, file)
        try:
            record = json.loads(line, strict=False)
        except ValueError, RecursionError:
            record = None
        if isinstance(record, dict):
            if not line.isascii() and _STRAY_BYTE.search(line):
                raise UnicodeError(f"Its encoding is not UTF-8 (line {number}). Save it as UTF-8.")
            yield record
        elif line.endswith("\n") and not line.isspace():
            yield number


def _shortened(chunk: str, file: TextIO) -> str:
    """The line that starts with `chunk`, without the ends of its long strings."""
    kept: list[str] = []
    size, run, pending = 0, "", ""
    while chunk:
        # With these two escapes spelled otherwise, every quotation mark opens or closes a string.
        plain = (pending + chunk).replace("\\\\", "\\u005c").replace('\\"', "\\u0022")
        pending = "\\" * plain.endswith("\\")
        first, *others = plain.removesuffix("\\").split('"')
        run = (run + first)[:LONGEST_STRING]
        for other in others:
            if size < LONGEST_LINE:
                kept.append(_HALF_AN_ESCAPE.sub("", run) if len(run) == LONGEST_STRING else run)
                size += len(run) + 1
            run = other[:LONGEST_STRING]
        chunk = "" if chunk.endswith("\n") else file.readline(CHUNK)
    return '"'.join([*kept, run])
