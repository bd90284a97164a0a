"""Cut sessions where the work changes, and join what belongs together.

Exchanges are taken in order of time, and one that was extracted before stays in its arc. So neither more
transcripts nor longer ones rearrange what people have already seen.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from datetime import timedelta
from itertools import islice

from arcs.transcripts import cues, regions
from arcs.transcripts.events import Kind
from arcs.transcripts.exchanges import Exchange, Transcript
from arcs.transcripts.spool import Copies, Spool
from arcs.transcripts.threads import Thread
from arcs.transcripts.topics import Rarity, share

# After a break, work must show that it is the same. After a lapse it is a new arc, the old one's child.
BREAK, LAPSE, LAPSE_IF_RESUMED = timedelta(hours=2), timedelta(days=3), timedelta(days=14)
# The fit that it takes for a remark, and for a request, to stay with the work in hand; to go back to other
# work of the same session; and to join work from another session.
TO_REMARK, TO_STAY, TO_RETURN, TO_JOIN = 0.025, 0.12, 0.22, 0.33
# Other work must fit better than the work in hand by this much, and is not looked for if that fits well.
MARGIN, BEYOND_DOUBT = 0.1, 0.6
# A prompt with fewer terms names no topic of its own.
FEWEST_TERMS = 3
# Prompts whose first so many terms are the same come from one template.
TEMPLATE_TERMS = 6
# Of a project's threads, so many of the latest can be joined.
CONSIDERED = 60

_TRUNKS = {"", "HEAD", "main", "master", "develop", "dev", "trunk", "staging"}


def weave(spool: Spool, known: Mapping[int, str]) -> list[Thread]:
    """`known` names the arc of each exchange that was extracted before, by its mark."""
    loom = _Loom(spool.rarity, known)
    for copies in spool:
        loom.take(copies)
    return loom.threads


class _Fit:
    """How well an exchange fits a thread: about 0 for other work, and towards 1 for the same."""

    def __init__(self, exchange: Exchange, rarity: Rarity) -> None:
        self.exchange = exchange
        self.prompt, self.reply = rarity.weights(exchange.prompt_terms), rarity.weights(exchange.reply_terms)
        # An agent reads widely, so what it changed says more.
        self.files = rarity.weights(exchange.edited or exchange.files)

    def to(self, thread: Thread) -> float:
        parts = [
            (0.55, 0 if self._is_same_template(thread) else share(self.prompt, thread.vocabulary, 4), True),
            (0.25, share(self.files, thread.files, 1), self.files and thread.files),
            (0.2, share(self.reply, thread.vocabulary, 5), self.reply),
        ]
        fit = sum(weight * part for weight, part, _ in parts) / sum(w for w, _, is_known in parts if is_known)
        if self.exchange.tickets and thread.tickets:
            fit += -0.4 if thread.tickets.isdisjoint(self.exchange.tickets) else 0.4
        here, there = self.exchange.place, thread.last.place
        if here.session not in thread.strands and _TRUNKS.isdisjoint((here.branch, there.branch)):
            fit += TO_JOIN - TO_STAY if here.branch == there.branch else -0.15
        return fit

    def _is_same_template(self, thread: Thread) -> bool:
        """Scripts start many tasks with one preamble. Only the work itself tells whether two are the same."""
        opening, first = self.exchange.prompt_terms[:TEMPLATE_TERMS], thread.ignited
        if not (first and thread.last_result) or self.exchange.place.session in thread.strands:
            return False
        return len(opening) == TEMPLATE_TERMS and opening == first.prompt_terms[:TEMPLATE_TERMS]


class _Loom:
    def __init__(self, rarity: Rarity, known: Mapping[int, str]) -> None:
        self.rarity, self.known = rarity, known
        self.threads: list[Thread] = []
        self.by_arc: dict[str, Thread] = {}
        # The work in hand in each session, and each project's threads with the latest last.
        self.in_hand: dict[str, Thread] = {}
        self.in_project: defaultdict[str, OrderedDict[Thread, None]] = defaultdict(OrderedDict)
        self.anywhere: OrderedDict[Thread, None] = OrderedDict()
        self.in_transcript: dict[Transcript, Thread] = {}

    def take(self, copies: Copies) -> None:
        exchange, transcript = copies.exchange, copies.transcripts[0]
        in_hand = self.in_hand.get(exchange.place.session)
        if exchange.place.is_delegated and not in_hand:
            return
        for each in copies.transcripts:
            each.is_used = True
        arc = next((self.known[mark] for mark in copies.marks if mark in self.known), "")
        if exchange.place.is_delegated and in_hand:
            self.by_arc.get(arc, in_hand).add(copies)
            return
        # A resumed session can go on under another id in the same file.
        thread = self.by_arc.get(arc) or self._choose(
            exchange, self.in_transcript.get(transcript, in_hand), arc
        )
        if arc:
            thread.known_as, self.by_arc[arc] = arc, thread
        if transcript not in self.in_transcript and thread.first is exchange:
            thread.title = transcript.title
        thread.add(copies)
        self.in_hand |= dict.fromkeys(copies.sessions, thread)
        self.in_transcript |= dict.fromkeys(copies.transcripts, thread)
        for latest in (self.in_project[exchange.place.folder], self.anywhere):
            latest[thread] = None
            latest.move_to_end(thread)

    def _choose(self, exchange: Exchange, in_hand: Thread | None, arc: str) -> Thread:
        same = self.in_hand.get(exchange.handed_over_by) or self._same_work(exchange, in_hand)
        if same and not _has_lapsed(same, exchange) and not (arc and same.known_as):
            return same
        thread = Thread(exchange)
        thread.parent = same
        if in_hand and exchange.started - in_hand.ended < BREAK:
            thread.displaced = in_hand
        self.threads.append(thread)
        return thread

    def _same_work(self, exchange: Exchange, in_hand: Thread | None) -> Thread | None:
        if exchange.after_clear:
            in_hand = None
        if in_hand and exchange.opening not in (Kind.PROMPT, Kind.COMMAND):
            return in_hand
        fit = _Fit(exchange, self.rarity)
        own = fit.to(in_hand) if in_hand else 0
        if own >= BEYOND_DOUBT:
            return in_hand
        best, other = max(self._others(fit, in_hand), key=lambda each: each[0], default=(0, None))
        if not in_hand:
            return other
        if not in_hand.ignited:
            return other or in_hand
        if len(exchange.prompt_terms) > 1 and cues.NEW_TOPIC.search(exchange.prompt):
            return other
        # "Yes, do that" may share a word with other work, and still answer the work in hand.
        is_reply = own >= TO_STAY and (len(exchange.prompt_terms) < 2 or _reacts(exchange))
        if other and best > own + MARGIN and not is_reply:
            return other
        goes_on = _goes_on(exchange, in_hand, own)
        if goes_on and (own >= TO_REMARK or _follows(exchange.prompt)):
            return in_hand
        # With nothing to hold it here, what would be enough to stay is enough to go back.
        back = (thread for _, thread in self._others(fit, in_hand, to_return=TO_STAY))
        recent = (thread for thread in back if exchange.started - thread.ended < BREAK)
        return next(recent, in_hand if goes_on else None)

    def _others(
        self, fit: _Fit, in_hand: Thread | None, to_return: float = TO_RETURN
    ) -> Iterator[tuple[float, Thread]]:
        """The threads that fit well enough to be taken up, latest first."""
        exchange = fit.exchange
        bonus = MARGIN if cues.RESUMPTION.search(exchange.prompt) else 0
        pools = [self.in_project[exchange.place.folder]]
        # Work that is named may have begun in another checkout.
        pools += [self.anywhere] if bonus or exchange.tickets else []
        for thread in dict.fromkeys(each for pool in pools for each in islice(reversed(pool), CONSIDERED)):
            if thread is not in_hand:
                needed = to_return if exchange.place.session in thread.strands else TO_JOIN
                needed += MARGIN * (thread not in pools[0])
                # Another agent was at work on it at that very moment.
                needed += 2 * MARGIN * (thread.last.ended > exchange.started)
                if (score := fit.to(thread)) + bonus >= needed:
                    yield score, thread


def _follows(prompt: str) -> bool:
    return bool(
        cues.FOLLOW_UP.match(prompt) or cues.CORRECTION.search(prompt) or cues.WRAPPING_UP.search(prompt)
    )


def _reacts(exchange: Exchange) -> bool:
    if _follows(prompt := exchange.prompt):
        return True
    is_verdict = (
        cues.ACCEPTANCE.search(prompt) or cues.GIVING_UP.search(prompt) or regions.is_delighted(prompt)
    )
    return bool(is_verdict) and not (exchange.files or "?" in prompt or cues.REQUEST.search(prompt))


def _goes_on(exchange: Exchange, in_hand: Thread, fit: float) -> bool:
    """Most prompts follow from the one before without repeating its words, so a cut needs a reason."""
    prompt, terms, last = exchange.prompt, exchange.prompt_terms, in_hand.last
    is_request, is_after_break = cues.REQUEST.search(prompt), exchange.started - in_hand.ended >= BREAK
    is_brief = len(terms) <= FEWEST_TERMS
    if _reacts(exchange):
        may_lead_on = exchange.edited and (is_after_break or cues.CONNECTIVE.match(prompt))
        return is_brief or not may_lead_on or fit >= TO_REMARK or bool(cues.CORRECTION.search(prompt))
    is_new_task = is_request and exchange.edited and not cues.NEXT_STEP.match(prompt)
    if len(terms) < FEWEST_TERMS - bool(is_new_task):
        return True
    if is_after_break or (is_request and not is_brief and in_hand.vocabulary.keys().isdisjoint(terms)):
        return fit >= TO_JOIN
    if len(terms) <= FEWEST_TERMS + 1 and cues.ADDITION.search(prompt):
        return True
    if is_request or in_hand.is_accepted:
        return fit >= TO_STAY
    # A word in passing, a question about the work, the answer to one, or what follows stopping the agent.
    is_talk = not exchange.edited and (last.asks_back or len(terms) < (7 if "?" in prompt else 5))
    return fit >= TO_REMARK or is_talk or last.tally["interruptions"] > 0


def _has_lapsed(thread: Thread, exchange: Exchange) -> bool:
    silence = exchange.started - thread.ended
    if cues.RESUMPTION.search(exchange.prompt) or not exchange.prompt_terms:
        return silence > LAPSE_IF_RESUMED and bool(exchange.prompt_terms)
    return silence > (BREAK if thread.is_accepted else LAPSE)
