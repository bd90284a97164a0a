"""Compare two memories, trying what is cheap and sure first."""

from dataclasses import dataclass
from typing import Literal

from governance.screening.claims import Text
from governance.screening.conflicts import conflict
from governance.screening.duplicates import paraphrases, repeats
from governance.screening.entailment import Entailment
from governance.screening.judgement import contradiction, means_the_same
from governance.screening.pairs import Pair, align, may_align, overlap
from governance.screening.subjects import differ_in_title
from governance.screening.supersession import only_value_changed

LOWEST_COSINE = 0.4
NEIGHBOURS = 5
# Titles are embedded too, so a common title lifts the cosine by about this much, whatever the contents say.
TITLE_LIFT = 0.25
# With that taken off, brief memories this close are about one thing, or even say the same, in any words.
RELATED, SAME_TOPIC, SAME_MEANING = 0.45, 0.56, 0.62


@dataclass(frozen=True)
class Finding:
    """`span_a` and `span_b` are the (start, end) of the statements concerned, in each content.

    `only_value_changed` means that the two are the same in everything but one value, so that either can
    supersede the other and lose nothing.
    """

    kind: Literal["duplicate", "conflict"]
    reason: str
    span_a: tuple[int, int]
    span_b: tuple[int, int]
    only_value_changed: bool = False


def compare(a: Text, b: Text, cosine: float, entailment: Entailment | None = None) -> Finding | None:
    """Return what a reviewer should see about two memories, if anything.

    `cosine` is that of their closest passages, or NaN without an embedding model.
    """
    if a.quotations or b.quotations:
        return _same_answer(a, b)
    if a.content.split() == b.content.split():
        return _duplicate(a, b, "Both have the same text.")
    if cosine < LOWEST_COSINE:
        return None
    # Only brief memories are compared by their meaning.
    closeness = cosine - TITLE_LIFT * overlap(a.subject, b.subject) ** 2 if a.is_brief and b.is_brief else 0
    if not (closeness >= (RELATED if entailment else SAME_TOPIC) or may_align(a, b)):
        return None
    pairs = align(a, b)
    for pair in pairs:
        # Where there is a model, it and not the cosine decides what is a rewording.
        if reason := conflict(pair, seems_close=closeness >= SAME_TOPIC and not entailment):
            return Finding("conflict", reason, pair.x.span, pair.y.span, only_value_changed(pair))
    if a.code != b.code:
        return None
    if repeats(a, b, pairs):
        return _duplicate(a, b, "Both make much the same statements, apart from order or spelling.")
    if a.is_brief and b.is_brief and pairs:
        return _in_other_words(Pair(a, b, a.whole, b.whole), pairs, closeness, entailment)
    return None


def _in_other_words(
    whole: Pair, pairs: list[Pair], closeness: float, entailment: Entailment | None
) -> Finding | None:
    model = entailment if closeness >= RELATED and whole.a.words & whole.b.words else None
    if model and (found := contradiction(whole, pairs, model)):
        pair, reason = found
        return Finding("conflict", reason, pair.x.span, pair.y.span)
    seems_close = closeness >= SAME_MEANING and not model
    if paraphrases(whole, pairs, seems_close=seems_close) or (model and means_the_same(whole, pairs, model)):
        return _duplicate(whole.a, whole.b, "Both seem to say the same in other words.")
    return None


def _same_answer(a: Text, b: Text) -> Finding | None:
    """A saved answer is bound to repeat its sources, which answer for what it says. Only copies count."""
    fewer, more = sorted((a.quotations, b.quotations), key=len)
    if fewer and fewer <= more:
        return Finding("duplicate", "Both are the same search answer, saved back.", a.span, b.span)
    return None


def _duplicate(a: Text, b: Text, reason: str) -> Finding | None:
    if a.claims and b.claims and differ_in_title(a, b, a.claims[0], b.claims[0]):
        return None
    return Finding("duplicate", reason, a.span, b.span)
