"""Suggests groups of a domain's current memories, from the vectors that search has stored."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import batched

import numpy as np
from django.db.models import Avg, BinaryField, Func, QuerySet
from django.db.models.functions import Left

from domains.access import Reach
from governance.stewardship import clusters
from governance.stewardship.selection import movable
from ledger.sql import AnyOf
from memories import access
from memories.models import Embedding, Memory

# Groups are found in a sample of this size, so their cost does not grow with the domain.
SAMPLE = 2000
FEWEST, EXAMPLES, LABELLED_CHARACTERS = 4, 3, 400


@dataclass(frozen=True)
class Topic:
    words: list[str]
    # Estimated, if the domain is larger than the sample.
    size: int
    examples: list[Memory]
    centre: list[float]


def suggest(reach: Reach, domain_id: str) -> list[Topic]:
    """The largest first. Empty if too few memories have vectors yet."""
    current = _current(reach, domain_id)
    # Mids are random, so the first of them are a fair sample.
    briefly = current.only("title", "version").annotate(opening=Left("content", LABELLED_CHARACTERS))
    sample = {memory.mid: memory for memory in briefly.order_by("mid")[:SAMPLE]}
    mids, vectors = _vectors(list(sample))
    if len(mids) < FEWEST:
        return []
    centres = clusters.centres(vectors)
    groups = clusters.nearest(vectors, centres)
    typical_first = np.argsort(-(vectors * centres[groups]).sum(axis=1), kind="stable")
    members = {
        group: [sample[mids[at]] for at in typical_first[groups[typical_first] == group]]
        for group in np.unique(groups).tolist()
    }
    labels = clusters.telling_words([[f"{m.title} {m.opening}" for m in each] for each in members.values()])
    scale = current.count() / len(sample)
    topics = [
        Topic(words, round(len(found) * scale), list(found[:EXAMPLES]), centres[group].tolist())
        for (group, found), words in zip(members.items(), labels, strict=True)
    ]
    return sorted(topics, key=lambda topic: -topic.size)


def members(
    reach: Reach, domain_id: str, centres: list[list[float]], chosen: Collection[int]
) -> Iterator[str]:
    """The mids of all current memories whose nearest centre is one of the chosen."""
    for some in batched(_current(reach, domain_id).values_list("mid", flat=True), SAMPLE, strict=False):
        mids, vectors = _vectors(list(some))
        if vectors.shape[1] == len(centres[0]):
            groups = clusters.nearest(vectors, np.array(centres, np.float32))
            yield from (mid for mid, group in zip(mids, groups.tolist(), strict=True) if group in chosen)


def _current(reach: Reach, domain_id: str) -> QuerySet[Memory]:
    return movable(reach, domain_id).filter(access.is_current(reach.now))


def _vectors(mids: list[str]) -> tuple[list[str], clusters.Vectors]:
    """Those of the memories that are embedded, each with the mean of its passages' vectors."""
    packed = Func(Avg("vector"), function="halfvec_send", output_field=BinaryField())
    embeddings = Embedding.objects.filter(AnyOf("passage__memory", mids), space__active=True)
    means = dict(embeddings.values_list("passage__memory").annotate(mean=packed).order_by("passage__memory"))
    # Four bytes of header, then big-endian halves.
    rows = [np.frombuffer(mean, ">f2", offset=4) for mean in means.values()]
    return list(means), clusters.normalized(np.array(rows, np.float32, ndmin=2))
