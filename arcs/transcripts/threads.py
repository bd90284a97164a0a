"""A thread gathers the exchanges of one piece of work, and keeps only what its arc will need."""

from array import array
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import NamedTuple

from arcs.transcripts import cues, regions
from arcs.transcripts.events import Kind
from arcs.transcripts.exchanges import Exchange
from arcs.transcripts.spool import Copies

# A long thread's timeline has its first and its last quotations.
FIRST_QUOTED, LAST_QUOTED = 40, 80
MOST_LESSONS, MOST_FILES = 12, 500
# Its topic is that of its opening and its latest exchanges. With all of them, it would come to fit anything.
RECENT = 8
# What a term counts for if only the agent used it.
ECHO = 0.7


class Quotation(NamedTuple):
    at: datetime
    speaker: str
    text: str
    # Of its exchange.
    mark: int


@dataclass
class Strand:
    """One session's part in a thread."""

    marks: array[int] = field(default_factory=partial(array, "q"))
    tally: Counter[str] = field(default_factory=Counter)


class Thread:
    def __init__(self, first: Exchange) -> None:
        self.first = self.last = first
        self.ended = first.ended
        # The arc that it was extracted as before.
        self.known_as = ""
        # The first exchange that says what is wanted, the last with a prompt, and the last with a result.
        self.ignited: Exchange | None = None
        self.last_asked: Exchange | None = None
        self.last_result: Exchange | None = None
        # The result that changed the most files, since the last may be only a touch to it.
        self.main_result: Exchange | None = None
        self.title = ""
        self.strands: defaultdict[str, Strand] = defaultdict(Strand)
        self.lessons: deque[Quotation] = deque(maxlen=MOST_LESSONS)
        self.edited: Counter[str] = Counter()
        self.signs: Counter[str] = Counter()
        self.vocabulary: dict[str, float] = {}
        self.files: dict[str, float] = {}
        self.tickets: set[str] = set()
        # What was going on in its session when it began, and earlier work that it carries on.
        self.displaced: Thread | None = None
        self.parent: Thread | None = None
        self._opening: list[Quotation] = []
        self._closing: deque[Quotation] = deque(maxlen=LAST_QUOTED)
        self._recent: deque[Exchange] = deque(maxlen=RECENT)

    @property
    def timeline(self) -> list[Quotation]:
        return [*self._opening, *self._closing]

    @property
    def tally(self) -> Counter[str]:
        return sum((strand.tally for strand in self.strands.values()), Counter())

    @property
    def is_accepted(self) -> bool:
        """Whether the person's last words were to be content with it, and to ask for nothing more."""
        asked = self.last_asked
        if not asked or asked is self.ignited or asked.edited:
            return False
        if cues.STOPPING.search(asked.prompt) or cues.RESERVATION.search(asked.prompt):
            return False
        is_content = cues.ACCEPTANCE.search(asked.prompt) or regions.is_delighted(asked.prompt)
        return bool(is_content) and not (asked.tally["corrections"] or "?" in asked.prompt)

    @property
    def is_given_up(self) -> bool:
        asked = self.last_asked
        return bool(
            asked and asked is not self.ignited and not asked.edited and cues.GIVING_UP.search(asked.prompt)
        )

    def add(self, copies: Copies) -> None:
        exchange = copies.exchange
        strands = [self.strands[session] for session in copies.sessions]
        strands[0].marks.extend(copies.marks)
        self.ended = max(self.ended, exchange.ended)
        self.edited.update(name for name in exchange.edited if len(self.edited) < MOST_FILES)
        if not exchange.place.is_delegated:
            self._hear(exchange)
        strands[0].tally.update(+exchange.tally)

    def _hear(self, exchange: Exchange) -> None:
        prompt = exchange.prompt
        if (
            self.ignited
            and cues.CORRECTION.search(prompt)
            and not (self.last.asks_back and cues.NO.match(prompt))
        ):
            exchange.tally["corrections"] += 1
        self.signs += regions.signs_in(exchange, is_follow_up=self.ignited is not None)
        if prompt:
            self.last_asked = exchange
        if not self.ignited and not cues.is_filler(prompt):
            self.ignited = exchange
        if exchange.reply and exchange.is_answered and (exchange.edited or not self._is_tidying(exchange)):
            self.last_result = exchange
            most = len(self.main_result.edited) if self.main_result else 1
            if len(exchange.edited) > most and not cues.NOT_DONE.search(exchange.reply):
                self.main_result = exchange
        self.last = exchange
        self._quote(exchange)
        self.tickets.update(exchange.tickets if len(self.tickets) < RECENT else ())
        if exchange.prompt_terms or exchange.reply_terms or exchange.files:
            self._recent.append(exchange)
            topical = [self.ignited or exchange, *self._recent]
            self.vocabulary = {term: ECHO for each in topical for term in each.reply_terms}
            self.vocabulary |= {term: 1 for each in topical for term in each.prompt_terms}
            self.files = {name: 1 for each in topical for name in each.files}

    def _is_tidying(self, exchange: Exchange) -> bool:
        """The answer to "thanks" or "commit it" does not say how the work came out."""
        return bool(self.last_result and exchange.prompt and (self.is_accepted or not exchange.prompt_terms))

    def _quote(self, exchange: Exchange) -> None:
        quoted = partial(Quotation, mark=exchange.mark)
        is_pleasantry = self.is_accepted and self.last_asked is exchange and not exchange.tally["tool_calls"]
        said = [
            quoted(
                exchange.started, "Command" if exchange.opening == Kind.COMMAND else "Person", exchange.prompt
            ),
            *(quoted(at, "Person", text) for at, text in exchange.refusals),
            quoted(exchange.ended, "Agent", "" if is_pleasantry else exchange.reply),
        ]
        for each in said:
            if not cues.is_filler(each.text):
                (self._opening if len(self._opening) < FIRST_QUOTED else self._closing).append(each)
        self.lessons += (quoted(exchange.ended, "", text) for text in exchange.lessons)
