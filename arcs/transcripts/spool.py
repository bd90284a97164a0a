"""Put the exchanges of many transcripts in order of time, each once, without holding them in memory."""

import pickle
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from arcs.transcripts.exchanges import Exchange, Transcript
from arcs.transcripts.topics import Rarity

# The terms of a transcript that count towards their rarity.
MOST_TERMS = 5000


class Copies(NamedTuple):
    """The fullest copy of an exchange, and where all its copies are."""

    exchange: Exchange
    transcripts: list[Transcript]
    sessions: list[str]
    marks: list[int]


class Spool:
    def __init__(self) -> None:
        self.rarity = Rarity()
        self._transcripts: list[Transcript] = []
        # With no name, SQLite spills into a file that it has already unlinked.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE copy (started, key, size, transcript, session, mark, exchange)")

    def add(self, transcript: Transcript, exchanges: Iterator[Exchange]) -> None:
        """Nothing is kept of a transcript that fails halfway."""
        self._transcripts.append(transcript)
        terms: set[str] = set()
        with self._database:
            for each in exchanges:
                row = (each.started.timestamp(), each.key, each.tally.total(), len(self._transcripts) - 1)
                self._database.execute(
                    "INSERT INTO copy VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (*row, each.place.session, each.mark, pickle.dumps(each)),
                )
                if len(terms) < MOST_TERMS and not each.place.is_delegated:
                    terms.update(each.prompt_terms, each.reply_terms, each.files)
        self.rarity.count(terms)

    def __iter__(self) -> Iterator[Copies]:
        ordered = self._database.execute("""
            SELECT min(rowid) OVER (PARTITION BY key) AS first, transcript, session, mark, rowid
            FROM copy ORDER BY started, first, size DESC, rowid
        """)
        for _, group in groupby(ordered, key=lambda row: row[0]):
            _, numbers, sessions, marks, ids = (list(dict.fromkeys(c)) for c in zip(*group, strict=True))
            (packed,) = self._database.execute(
                "SELECT exchange FROM copy WHERE rowid = ?", ids[:1]
            ).fetchone()
            yield Copies(pickle.loads(packed), [self._transcripts[n] for n in numbers], sessions, marks)

    def close(self) -> None:
        self._database.close()
