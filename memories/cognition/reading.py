"""Derived memories as a caller reads them. One stands only while all its sources are as they were."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.text import Truncator

from domains.access import Reach
from ledger.sql import AnyOf, Checked
from memories import access
from memories.kinds import Kind
from memories.models import Authority, Derivation, Ground, Memory, Sharing
from memories.reading import described
from memories.search.answers import Quoted
from memories.search.engine import Match
from memories.search.excerpts import GAP

AUTHOR = "cerebro"
# The type of what binds nobody.
TIP = 7


@dataclass(frozen=True)
class Derived:
    # Unsaved, and described as `memories.reading` would.
    memory: Memory
    quotations: list[Quoted]


def may_be_source(now: datetime) -> Q:
    """Nothing is inferred from what is about a person, with or without their consent."""
    return Q(scope=Sharing.SHARED, subject=None) & access.is_current(now)


def lacks_a_source(now: datetime) -> Exists:
    source = Memory.objects.filter(mid=OuterRef("memory")).filter(
        Checked(may_be_source(now) & Q(text_version=OuterRef("text_version"))),
        Checked(Q(domain=OuterRef("derivation__domain"))),
    )
    return Exists(Ground.objects.filter(~Exists(source), derivation=OuterRef("mid")))


def standing(reach: Reach) -> QuerySet[Derivation]:
    """Every read starts here. Whoever reads the domain reads the sources, which are shared and in it."""
    readable = Derivation.objects.filter(
        AnyOf("domain", reach.readable_ids), organization_id=reach.organization_id
    )
    return readable.filter(~lacks_a_source(reach.now))


def rests_on(memories: QuerySet[Memory]) -> Exists:
    source = Exists(memories.filter(mid=OuterRef("memory")))
    return Exists(Ground.objects.filter(source, derivation=OuterRef("mid")))


def is_source(reach: Reach, kind: Kind) -> Q:
    """They are few, and fetched once, since a search tests its condition several times."""
    grounds = Ground.objects.filter(derivation__in=standing(reach).filter(kind=kind))
    return Q(AnyOf("mid", list(set(grounds.values_list("memory", flat=True)))))


def scores(derivations: QuerySet[Derivation], matches: Sequence[Match]) -> dict[str, float]:
    """By mid, the score of each one's best source, best first."""
    of_source = {match.memory.mid: match.passages[0].score for match in matches}
    grounds = Ground.objects.filter(AnyOf("memory", list(of_source)), derivation__in=derivations)
    best: dict[str, float] = {}
    for mid, source in sorted(
        grounds.values_list("derivation", "memory"), key=lambda g: (-of_source[g[1]], g)
    ):
        best.setdefault(mid, of_source[source])
    return best


def read(reach: Reach, derivations: Iterable[Derivation]) -> list[Derived]:
    """Quote the sources. One that has changed since `standing` was asked withdraws its derivation too."""
    if not (derivations := list(derivations)):
        return []
    grounds = list(Ground.objects.filter(AnyOf("derivation", [each.mid for each in derivations])))
    allowed = described(access.readable_by_key(reach)).filter(Checked(may_be_source(reach.now)))
    sources = allowed.in_bulk({ground.memory_id for ground in grounds})
    quotations, withdrawn = defaultdict(list), set()
    for ground in grounds:
        source = sources.get(ground.memory_id)
        if source and source.text_version == ground.text_version:
            quotations[ground.derivation_id].append(Quoted(source, ground.start, ground.stop))
        else:
            withdrawn.add(ground.derivation_id)
    return [
        _quoting(
            each, sorted(quotations[each.mid], key=lambda q: (q.memory.created_at, q.memory.mid, q.start))
        )
        for each in derivations
        if each.mid in quotations and each.mid not in withdrawn
    ]


def _quoting(derivation: Derivation, quotations: list[Quoted]) -> Derived:
    by_source: dict[Any, str] = {
        source: GAP.join(quoted.text for quoted in group)
        for source, group in groupby(quotations, key=lambda quoted: quoted.memory)
    }
    content = "\n\n".join(
        "".join(f"> {line}\n" for line in text.splitlines()) + f"— {_line(source.live_title)} ({source.mid})"
        for source, text in by_source.items()
    )
    latest = _line(quotations[-1].memory.live_title)
    recurring = f"Recurring in “{latest}” and {len(by_source) - 1} more"
    memory = Memory(
        mid=derivation.mid,
        domain_id=derivation.domain_id,
        knowledge_type_id=TIP,
        scope=Sharing.SHARED.value,
        authority=Authority.INFORMAL.value,
        title=recurring if derivation.kind == Kind.SCHEMA else f"Commitment: {latest}",
        content=content,
        content_hash=Memory.hash_of(content),
        occurred_at=max(source.occurred_at for source in by_source),
        created_at=derivation.created_at,
        expires_at=min((source.expires_at for source in by_source if source.expires_at), default=None),
    )
    disputed_ids = list({mid for source in by_source for mid in source.disputed_ids})
    vars(memory).update(
        kind=derivation.kind, author_name=AUTHOR, subject_name=None, disputed_ids=disputed_ids
    )
    return Derived(memory, quotations)


def _line(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(200)
