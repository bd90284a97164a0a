"""Decide whether two memories, in which no statements conflict, say the same."""

from governance.screening.claims import Claim, Text
from governance.screening.conflicts import Pair
from governance.screening.wording import absent, are_opposed, is_retyped, unmatched

# Brief memories this close, with the same names and values, are one statement in other words.
PARAPHRASE = 0.68
# The share of each long memory, by length, that must be repeated in the other.
REPEATED = 0.9
# A memory with this many times the words of another adds to it.
ELABORATION = 1.6


def restates(pair: Pair) -> bool:
    """Whether two statements have the same words, values and polarity, in whatever order and spelling."""
    x, y = pair.x, pair.y
    if unmatched(x.values, y.values) or unmatched(y.values, x.values):
        return False
    return is_retyped(x, y) or not (absent(x.words, y.words) or absent(y.words, x.words) or are_opposed(x, y))


def repeats(a: Text, b: Text, pairs: list[Pair]) -> bool:
    """Whether nearly every statement of each memory is in the other, and the rest changes nothing."""
    restated = {claim for pair in pairs if restates(pair) for claim in (pair.x, pair.y)}
    for text, other in ((a, b), (b, a)):
        own = [c for c in text.claims if c not in restated and c.wording not in other.wordings]
        repeated = _length(text.claims) - _length(own)
        if repeated <= REPEATED * _length(text.claims) or 2 * repeated < len(text.whole.text):
            return False
    return True


def _length(claims: list[Claim]) -> int:
    return sum(len(claim.text) for claim in claims)


def may_paraphrase(whole: Pair, pairs: list[Pair]) -> bool:
    """Whether nothing in two brief memories rules out that they say the same."""
    a, b = whole.a, whole.b
    shorter, longer = sorted((len(a.words), len(b.words)))
    return not (
        longer > ELABORATION * shorter + 1
        or whole.changes
        or whole.is_about_different_things
        or any(pair.swaps and (pair.only_x & pair.x.names or pair.only_y & pair.y.names) for pair in pairs)
    )


def paraphrases(whole: Pair, pairs: list[Pair], cosine: float) -> bool:
    a, b = whole.a, whole.b
    if not may_paraphrase(whole, pairs) or unmatched(a.values, b.values) or unmatched(b.values, a.values):
        return False
    if any(pair.swaps or (pair.swaps is not None and are_opposed(pair.x, pair.y)) for pair in pairs):
        return False
    only_a, only_b = absent(a.words, b.words), absent(b.words, a.words)
    if max(len(only_a), len(only_b)) <= len(a.words & b.words) / 4 and not whole.has_own_name:
        return not are_opposed(whole.x, whole.y)
    adds_to_the_other = min(len(only_a), len(only_b)) * 3 < max(len(only_a), len(only_b))
    return cosine >= PARAPHRASE and not adds_to_the_other and whole.has_same_names
