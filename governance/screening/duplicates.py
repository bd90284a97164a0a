"""Decide whether two memories, in which no statements conflict, say the same."""

from collections.abc import Iterable
from itertools import permutations

from governance.screening.claims import Claim, Text
from governance.screening.pairs import Pair
from governance.screening.wording import absent, are_opposed, is_retyped, unmatched

# However close their embeddings, a paraphrase keeps this share of the words.
COMMON_WORDS = 1 / 3
# The share of each memory, by length, that must be repeated in the other.
REPEATED = 0.9
# A memory with this many times the words of another adds to it.
ELABORATION = 1.6


def repeats(a: Text, b: Text, pairs: list[Pair]) -> bool:
    """Whether nearly every statement of each memory is in the other."""
    restated = {claim for pair in pairs if _restates(pair.x, pair.y) for claim in (pair.x, pair.y)}
    for text, other in ((a, b), (b, a)):
        repeated = _length(c for c in text.claims if c in restated or c.wording in other.wordings)
        if repeated <= REPEATED * _length(text.claims) or 2 * repeated < len(text.whole.text):
            return False
    return True


def _length(claims: Iterable[Claim]) -> int:
    return sum(len(claim.text) for claim in claims)


def _restates(x: Claim, y: Claim) -> bool:
    """Whether two statements have the same words, values and polarity, in whatever order and spelling."""
    if not (x.words or x.values):
        return False
    if unmatched(x.values, y.values) or unmatched(y.values, x.values):
        # A slip can hide a value from the reader, but two values that were both read are meant.
        return len(x.values) != len(y.values) and is_retyped(x, y)
    return is_retyped(x, y) or not (absent(x.words, y.words) or absent(y.words, x.words) or _is_turned(x, y))


def _is_turned(x: Claim, y: Claim) -> bool:
    """Whether the same words say something else: by polarity, "must" for "may", or "B to A" for "A to B"."""
    is_list = "," in x.text or not x.keys.isdisjoint(("and", "or"))
    frame_x, frame_y = ([token.role == "stop" and token.key for token in claim.tokens] for claim in (x, y))
    swaps_roles = x.words == y.words and x.sequence != y.sequence and frame_x == frame_y and not is_list
    return are_opposed(x, y) or swaps_roles or {x.force, y.force} == {"may", "must"}


def may_paraphrase(whole: Pair, pairs: list[Pair]) -> bool:
    """Whether nothing in two brief memories rules out that they say the same."""
    shorter, longer = sorted((len(whole.a.words), len(whole.b.words)))
    fewer, more = sorted((len(whole.only_x), len(whole.only_y)))
    return not (
        longer > ELABORATION * shorter + 1
        or more > 3 * fewer + 1
        or whole.changes
        or (whole.shares_a_subject_only and len(whole.shared) < whole.unshared)
        or whole.is_about_different_things
        or any(pair.swaps and pair.has_own_name for pair in pairs)
        or any(pair.swaps is not None and _is_turned(pair.x, pair.y) for pair in pairs)
    )


def paraphrases(whole: Pair, pairs: list[Pair], *, seems_close: bool) -> bool:
    a, b = whole.a, whole.b
    common = len(a.words & b.words)
    if not common or unmatched(a.values, b.values) or unmatched(b.values, a.values):
        return False
    if all(len(absent(mine, theirs)) <= common / 4 for mine, theirs in permutations([a.words, b.words])):
        is_alike = not whole.has_own_name
    else:
        has_enough = common >= COMMON_WORDS * max(len(a.words), len(b.words))
        is_alike = seems_close and has_enough and whole.has_same_names
    return (
        is_alike
        and may_paraphrase(whole, pairs)
        and not any(pair.swaps or pair.is_narrowed for pair in pairs if pair.swaps is not None)
        and not _is_turned(whole.x, whole.y)
    )
