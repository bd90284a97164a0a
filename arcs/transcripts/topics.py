"""What an exchange is about, and how well that fits a piece of work."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from memories.credentials import MASK
from memories.search.terms import terms

MOST_TERMS = 40
# A term or a file that more transcripts than this share says less about any of them.
FEW = 4

# Words that any task may use.
_COMMONPLACE = frozenset(
    terms("""
    actually add added after again agent ahead all already alright always another anything awesome back
    before better both broken bug build call case change changes check claude clean code com comment commit
    complete continue cool correct could create current currently day different done down each earlier else
    error even every everything explain fail failure file find fine finish first fix fixed follow full get
    give go going good got great help hey hi http https idea implement instead issue js keep know last later
    left let like line little look looks lot made make maybe md mean merge more most move need never new next
    nice nothing now off ok okay once one only open other out over own pass perfect pick pr problem project
    properly push put py quick ran read ready really remove repo resume right run said same say see seem set
    show since something src start step still stop sure take task tell test thank thanks thing think through
    time today tomorrow try ts tsx two up update use used using via wait want way well without work works wow
    write wrong yeah yes yesterday yet
    """)
)
_TICKET = re.compile(
    r"\b(?!UTF|SHA|ISO|RFC|GPT|AES)([A-Z]{2,10}-\d{1,6})\b"
    r"|(?:\B#|\b(?i:issues?|pull|pr|ticket)[ /]#?)(\d{2,6})\b"
)


def terms_of(text: str) -> tuple[str, ...]:
    """The first distinct terms that could tell one task from another."""
    found = dict.fromkeys(terms(text[:2000].replace(MASK, " ")))
    telling = (t for t in found if len(t) > 1 and t not in _COMMONPLACE and not (t.isdigit() and len(t) < 3))
    return tuple(islice(telling, MOST_TERMS))


def tickets_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key or f"#{number}" for key, number in _TICKET.findall(text)))


class Rarity:
    """Weighs terms and files by how many transcripts have them, so that a project's jargon joins nothing."""

    def __init__(self) -> None:
        self._transcripts: Counter[str] = Counter()

    def count(self, of_one_transcript: set[str]) -> None:
        self._transcripts.update(of_one_transcript)

    def weights(self, items: Iterable[str]) -> dict[str, float]:
        return {item: 1 / (1 + math.log(max(self._transcripts[item] / FEW, 1)) * 2) for item in items}


def share(weights: Mapping[str, float], known: Mapping[str, float], fewest: int) -> float:
    """How much of `weights` is known, from 0 to 1. Less than `fewest` rare items cannot reach 1."""
    found = sum(weights[item] * known[item] for item in weights.keys() & known.keys())
    return found / max(sum(weights.values()), fewest)
