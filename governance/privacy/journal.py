"""The ledger's entries that may take something away, copied to a file that outlives the database.

Only committed entries are copied: once after their commit, before the caller is answered, and again by the
worker, in case the process died in between. Each copy takes up where the file ends, so none leaves a gap.
"""

import json
import mmap
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from django.db.models import QuerySet

from cerebro.errors import Unavailable
from governance.evidence import evidence_folder, is_there, write_whole
from governance.proof.records import CHUNK, chunks, entries_of
from ledger import sql
from ledger.events import Event
from ledger.followers import Follower
from ledger.models import Entry
from ledger.tenancy import tenant

type Line = dict[str, Any]

# These make a new record or only tell of something. Any other event is journaled, a new one included.
_HARMLESS = {
    Event.ORGANIZATION_CREATED,
    Event.USER_ADDED,
    Event.TOKEN_ISSUED,
    Event.TEAM_CREATED,
    Event.DOMAIN_CREATED,
    Event.SUBJECT_ADDED,
    Event.MEMORY_SAVED,
    Event.EDGE_DRAWN,
    Event.PRECONDITION_FAILED,
    Event.REPORT_MADE,
    *(event for event in Event if event.startswith("review.")),
}
EVENTS = frozenset(Event) - _HARMLESS

# Reading a table waits out a restore, which needs this lock too.
_TAKE_TURN = """
    SELECT pg_advisory_xact_lock(hashtextextended('journal of ' || organization_id, 0))
    FROM ledger_ledger WHERE organization_id = %s
"""


def path_of(organization_id: str) -> Path:
    return evidence_folder(organization_id) / "journal.jsonl"


def read(organization_id: str) -> Iterator[Line]:
    path = path_of(organization_id)
    if is_there(path):
        with path.open("rb") as file:
            # A last line without its newline was cut short by a crash.
            yield from (_parsed(path, line) for line in file if line.endswith(b"\n"))


def lost(organization_id: str) -> Iterator[Line]:
    """The lines whose entries the ledger does not have: what happened after the copy that it came from."""
    for lines in chunks(read(organization_id)):
        entries = entries_of(organization_id).filter(sql.AnyOf("seq", [line["seq"] for line in lines]))
        present = set(entries.values_list("chain", flat=True))
        yield from (line for line in lines if line["chain"] not in present)


def catch_up(organization_id: str) -> None:
    """Every correction waits for this, so its statements are few and prepared."""
    path = path_of(organization_id)
    with tenant(organization_id):
        if not sql.run(_TAKE_TURN, [organization_id]):
            return
        if not is_there(path):
            write_whole(path, b"")
        with path.open("r+b") as file:
            end, seq = _last_shared(path, file, organization_id)
            file.truncate(file.seek(end))
            for entry in _after(organization_id, seq):
                file.write(json.dumps(entry.document(), separators=(",", ":")).encode() + b"\n")
    # Out of turn, so that callers wait for the disk together. Another may have written our line.
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _after(organization_id: str, seq: int) -> Iterator[Entry]:
    while len(entries := _next_chunk(organization_id, seq)) == CHUNK:
        yield from entries
        seq = entries[-1].seq
    yield from entries


@sql.prepared
def _next_chunk(organization_id: str, seq: int) -> QuerySet[Entry]:
    return entries_of(organization_id).filter(seq__gt=seq).exclude(event__in=_HARMLESS)[:CHUNK]


def _parsed(path: Path, text: bytes) -> Line:
    try:
        line: Line = json.loads(text)
        if line.keys() >= {"seq", "at", "event", "actor", "subject", "state", "chain"}:
            return line
    except ValueError, AttributeError:
        pass
    raise Unavailable(f"The journal {path} has a damaged line. Mend it from a copy, or remove that line.")


def _last_shared(path: Path, file: IO[bytes], organization_id: str) -> tuple[int, int]:
    """Where the last whole line ends, and the position of the last line that this ledger has too.

    After a restore, the lines at the end are of entries that the ledger has lost.
    """
    if not path.stat().st_size:
        return 0, 0
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = stop = data.rfind(b"\n") + 1
        while stop:
            start = data.rfind(b"\n", 0, stop - 1) + 1
            line, stop = _parsed(path, data[start:stop]), start
            if _chain_at(organization_id, line["seq"]) == [(line["chain"],)]:
                return end, line["seq"]
    return end, 0


@sql.prepared
def _chain_at(organization_id: str, seq: int) -> QuerySet[Entry, tuple[str]]:
    return Entry.objects.filter(organization_id=organization_id, seq=seq).values_list("chain")


def _follow(entries: Sequence[Entry]) -> int:
    if any(entry.event in EVENTS for entry in entries):
        catch_up(entries[0].organization_id)
    return len(entries)


FOLLOWER = Follower("journal", _follow, batch=1000)
