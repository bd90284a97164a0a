"""Read the transcripts at a path. To support another agent, write its adapter and list it here."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from arcs.transcripts import candidates, claude_code
from arcs.transcripts.exchanges import Transcript
from arcs.transcripts.spool import Spool
from arcs.transcripts.threads import Thread
from arcs.transcripts.weaving import weave
from sources.files import no_links
from sources.report import Report, Result

ADAPTERS = [claude_code.ADAPTER]
SUFFIXES = {adapter.suffix for adapter in ADAPTERS}


def threads_in(files: Iterable[tuple[str, Path]], known: Mapping[int, str], report: Report) -> list[Thread]:
    """`files` are names to report, and paths."""
    transcripts = {}
    with closing(Spool()) as spool:
        for name, path in files:
            try:
                transcripts[name] = _read(path, spool)
            except OSError as error:
                report.add(name, Result.FAILED, f"{error.strerror}.")
            except UnicodeError as error:
                report.add(name, Result.FAILED, str(error))
        threads = list(filter(candidates.is_work, weave(spool, known)))
    for name, each in transcripts.items():
        if each.is_used and each.damaged:
            damage = f"{each.damaged:,}, the first at line {each.first_damaged}"
            report.add(name, Result.PARTIAL, f"Lines that cannot be read: {damage}.")
        elif each.first_damaged == "1":
            report.add(name, Result.FAILED, "It is not JSON Lines in UTF-8, with one record on each line.")
        elif not each.is_used:
            report.add(name, Result.SKIPPED, "It holds no conversation with a person.")
    return threads


def _read(path: Path, spool: Spool) -> Transcript:
    transcript = Transcript(path.stem, datetime.fromtimestamp(int(path.stat().st_mtime), UTC))
    for adapter in ADAPTERS:
        if adapter.suffix == path.suffix.lower():
            with open(path, encoding="utf-8-sig", errors="surrogateescape", opener=no_links) as file:
                spool.add(transcript, transcript.exchanges(adapter.events(file)))
    return transcript
