"""Compare two memories, trying what is cheap and sure first."""

from governance.screening.alignment import align
from governance.screening.claims import Text
from governance.screening.conflicts import Pair, conflict
from governance.screening.duplicates import paraphrases, repeats
from governance.screening.entailment import Entailment
from governance.screening.findings import Finding
from governance.screening.subjects import differ_in_title

LOWEST_COSINE = 0.45
NEIGHBOURS = 5
SURE = 0.9


def compare(a: Text, b: Text, cosine: float, entailment: Entailment | None = None) -> Finding | None:
    """Return what a reviewer should see about two memories, if anything.

    `cosine` is that of their closest passages, or NaN without an embedding model.
    """
    if a.quotations and b.quotations:
        is_copy = a.quotations <= b.quotations or b.quotations <= a.quotations
        return (
            Finding("duplicate", "Both are the same search answer, saved back.", a.span, b.span)
            if is_copy
            else None
        )
    if a.content.split() == b.content.split():
        return _duplicate(a, b, "Both have the same text.")
    if cosine < LOWEST_COSINE:
        return None
    pairs = align(a, b)
    for pair in pairs:
        if reason := conflict(pair, cosine):
            return Finding("conflict", reason, pair.x.span, pair.y.span, _only_value_changed(pair))
    if a.quotations or b.quotations:
        return None
    if repeats(a, b, pairs):
        return _duplicate(a, b, "Both make the same statements, apart from order or spelling.")
    if not (a.is_brief and b.is_brief and pairs):
        return None
    whole = Pair(a, b, a.whole, b.whole)
    if entailment and (finding := _by_entailment(whole, pairs, entailment)):
        return finding
    if paraphrases(whole, pairs, cosine):
        return _duplicate(a, b, "Both seem to say the same in other words.")
    return None


def _duplicate(a: Text, b: Text, reason: str) -> Finding | None:
    if a.claims and b.claims and differ_in_title(a, b, a.claims[0], b.claims[0]):
        return None
    return Finding("duplicate", reason, a.span, b.span)


def _by_entailment(whole: Pair, pairs: list[Pair], entailment: Entailment) -> Finding | None:
    return None


def _only_value_changed(pair: Pair) -> bool:
    a, b, x, y = pair.a, pair.b, pair.x, pair.y
    if len(pair.changes) != 1:
        return False
    mine, theirs = pair.changes[0]
    rest_a = a.content[: x.span[0] + mine.start], a.content[x.span[0] + mine.end :]
    rest_b = b.content[: y.span[0] + theirs.start], b.content[y.span[0] + theirs.end :]
    if [part.split() for part in rest_a] != [part.split() for part in rest_b]:
        return False
    return True
