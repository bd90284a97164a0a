"""Screen memories, and say which reviews they call for. Nothing here writes."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from math import isnan

from django.db.models import QuerySet

from arcs.models import Region, Trace
from domains.access import reach_of
from domains.actors import Actor
from governance.models import Cause
from governance.reviews.neighbours import neighbours
from governance.screening import Text, compare, is_saved_answer, phantom_reason, superseded_mids
from governance.screening.entailment import ENTAILMENT
from ledger import sql
from ledger.events import Channel
from memories import access
from memories.models import Memory, Reason, Sharing, Status
from memories.placeholders import is_placeholder

logger = logging.getLogger(__name__)

# How many memories have their neighbours' text in hand at once.
AT_A_TIME = 250
HELD_BACK = {
    Reason.AWAITING_APPROVAL: Cause.RULE,
    Reason.CONFLICT: Cause.REFUSED,
    Reason.PHANTOM: Cause.PLACEHOLDER,
}


@dataclass(frozen=True)
class Case:
    """A review that is called for."""

    cause: Cause
    sides: Sequence[Memory]
    spans: Sequence[tuple[int, int]] = ()
    cosine: float | None = None
    only_value_changed: bool = False


@sql.prepared
def _shared(mids: list[str]) -> QuerySet[Memory]:
    found = Memory.objects.filter(sql.AnyOf("mid", mids), scope=Sharing.SHARED.value)
    return found.defer("metadata", "references", "tags")


def shared(mids: Iterable[str]) -> dict[str, Memory]:
    """Screening reads memories only through this, so it never sees a private one."""
    return {memory.mid: memory for memory in _shared(list(mids))}


def alone(memory: Memory) -> list[Case]:
    """What a memory's own status and text call for."""
    if memory.status == Status.PENDING:
        replaces = [memory.supersedes_id] if memory.supersedes_id and memory.supersedes_version else []
        old = [each for each in shared(replaces).values() if each.status == Status.APPROVED]
        fact = memory.statement_replaced(old[0]) if old else None
        spans = [(fact.start, fact.end), (0, len(memory.content))] if fact else []
        return [Case(HELD_BACK[Reason(memory.status_reason)], [*old, memory], spans)]
    if memory.status != Status.APPROVED or memory.is_arc:
        return []
    if is_saved_answer(memory.content):
        return [Case(Cause.ANSWER, [memory])]
    # A placeholder is current only on a person's word.
    if phantom_reason(memory.title, memory.content) and not is_placeholder(memory.title, memory.content):
        return [Case(Cause.HOLLOW, [memory])]
    return [Case(Cause.CLAIM, [old, memory]) for old in _claimed(memory)]


def unplaced(memories: Iterable[Memory]) -> list[Case]:
    """The arcs among these that were extracted from transcripts, and are still raw."""
    arcs = {memory.mid: memory for memory in memories if memory.is_arc}
    if not arcs:
        return []
    raw = Trace.objects.filter(memory__in=list(arcs), memory__arc__region=Region.RAW)
    return [Case(Cause.UNPLACED, [arcs[mid]]) for mid in raw.values_list("memory", flat=True)]


def _claimed(memory: Memory) -> list[Memory]:
    """What it says that it supersedes. Naming a mid that its author may not read does nothing."""
    if not (mids := [mid for mid in superseded_mids(memory.live_content) if mid != memory.mid]):
        return []
    author = reach_of(Actor(memory.organization, Channel.WORKER, memory.author))
    return list(access.current(author).filter(mid__in=mids, scope=Sharing.SHARED).order_by("created_at"))


def in_company(memories: Sequence[Memory]) -> Iterator[Case]:
    """The duplicates and conflicts of these current memories, in their order within each domain."""
    # Those of one domain share neighbours, whose text is then analysed once.
    memories = sorted((each for each in memories if not each.is_arc), key=lambda memory: memory.domain_id)
    near = neighbours(memories) if memories else {}
    compared = set()
    for some in batched(memories, AT_A_TIME, strict=False):
        known = {memory.mid: memory for memory in some}
        known |= shared({mid for memory in some for mid in near[memory.mid]} - known.keys())
        texts = {mid: Text(memory.live_title, memory.live_content) for mid, memory in known.items()}
        for memory in some:
            for mid, cosine in near[memory.mid].items():
                pair = frozenset((memory.mid, mid))
                if mid in known and not known[mid].is_arc and pair not in compared:
                    compared.add(pair)
                    old, new = sorted((known[mid], memory), key=lambda side: (side.created_at, side.mid))
                    try:
                        case = _between(old, new, texts, cosine)
                    except Exception:
                        # One odd text must not keep every later memory from being screened.
                        logger.exception("Could not compare %s with %s.", old.mid, new.mid)
                    else:
                        yield from filter(None, [case])


def _between(old: Memory, new: Memory, texts: dict[str, Text], cosine: float) -> Case | None:
    if old.subject_id and new.subject_id and old.subject_id != new.subject_id:
        return None
    finding = compare(texts[old.mid], texts[new.mid], cosine, ENTAILMENT.get())
    if finding is None:
        return None
    # A saved answer has a review already. Its source, not each copy, answers for what it says.
    answers = [is_saved_answer(side.content) for side in (old, new)]
    if any(answers):
        return Case(Cause.ANSWER, [old, new]) if all(answers) and finding.kind == "duplicate" else None
    known_cosine = None if isnan(cosine) else cosine
    if finding.kind == "duplicate":
        return Case(Cause.COPIES, [old, new], cosine=known_cosine)
    spans = [finding.span_a, finding.span_b]
    return Case(Cause.DISAGREEMENT, [old, new], spans, known_cosine, finding.only_value_changed)
