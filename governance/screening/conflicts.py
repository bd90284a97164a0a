"""Decide whether two statements contradict each other: by a value, by their polarity or by a name."""

from governance.screening import vocabulary as english
from governance.screening.claims import Claim
from governance.screening.pairs import Pair
from governance.screening.parties import other_party
from governance.screening.subjects import differ_in_aspect, is_label
from governance.screening.wording import are_opposed, contrast, quote, reversals, unmatched

# For each word that two statements share they may have this many of their own, and still be one statement.
LEEWAY_IN_BRIEF, LEEWAY_IN_LONG = 0.75, 0.2


def conflict(pair: Pair, *, seems_close: bool) -> str | None:
    """Return the reason why the two statements cannot both be true, if the rules find one."""
    if pair.changes:
        is_about_the_same = _is_same_statement(pair) or (seems_close and may_be_reworded(pair))
        reason = other_value(pair) if is_about_the_same and _counts_the_same(pair) else None
    elif are_opposed(pair.x, pair.y):
        reason = _other_polarity(pair)
    else:
        reason = other_party(pair)
    return reason if reason and not pair.is_about_different_things else None


def _is_same_statement(pair: Pair) -> bool:
    leeway = LEEWAY_IN_BRIEF if pair.is_brief else LEEWAY_IN_LONG
    return bool(pair.x.words & pair.y.words or not pair.unshared) and pair.unshared <= leeway * len(
        pair.shared
    )


def may_be_reworded(pair: Pair) -> bool:
    if not (pair.is_brief and pair.shared and pair.has_same_names):
        return False
    return not (pair.shares_a_subject_only or differ_in_aspect(pair.a, pair.b))


def other_value(pair: Pair) -> str | None:
    """Return the reason, unless the two values can be seen to measure different things."""
    x, y = pair.x, pair.y
    mine, theirs = pair.changes[0]
    if pair.swaps or pair.has_own_name or pair.is_narrowed:
        return None
    if pair.swaps is not None and are_opposed(x, y):
        return None
    if is_label(x, mine) and any(token.key in english.OPEN_ENDED for token in x.before(mine.start)[-3:-1]):
        return None
    return f"One says {quote(x, mine, mine)}, the other {quote(y, theirs, theirs)}."


def _counts_the_same(pair: Pair) -> bool:
    """5 seats and 3 projects are no two values of one thing."""
    mine, theirs = pair.changes[0]
    nouns = [*pair.x.after(mine.end)[:1], *pair.y.after(theirs.end)[:1]]
    return mine.kind != "count" or pair.swaps is not None or any(noun.key in pair.shared for noun in nouns)


def _other_polarity(pair: Pair) -> str | None:
    x, y = pair.x, pair.y
    if not (x.words & y.words or x.values) or pair.swaps or pair.has_own_name or pair.is_narrowed:
        return None
    unshared = (pair.only_x | pair.only_y) - english.COUNTERPARTS.keys()
    if len(unshared) > (len(pair.shared) / 2 if pair.is_brief else 0):
        return None
    own_values = unmatched(x.values, y.values) + unmatched(y.values, x.values)
    if not (all(value.is_period for value in own_values) or _denies_outright(pair)):
        return None
    for claim, other, own in ((x, y, pair.only_x), (y, x, pair.only_y)):
        if _opposes_subjects(claim, other) or _denies_an_aside(claim, own):
            return None
    return contrast(x, y)


def _denies_outright(pair: Pair) -> bool:
    """True of "Vouchers never expire" and "Vouchers expire after a year": no value can reconcile them."""
    sides = (pair.x, pair.y, pair.only_x), (pair.y, pair.x, pair.only_y)
    return any(
        reversals(claim, other) and not (claim.values or own or other.keys & english.THRESHOLDS)
        for claim, other, own in sides
    )


def _denies_an_aside(claim: Claim, own: set[str]) -> bool:
    """Whether what `claim` denies is something that the other statement does not speak of."""
    denials = (claim.after(token.end) for token in claim.tokens if token.role == "negation")
    subjects = ([token.key for token in denied if token.role == "word"][:2] for denied in denials)
    return any(words and own.issuperset(words) for words in subjects)


def _opposes_subjects(x: Claim, y: Claim) -> bool:
    """True of "External users sign in with SSO" and "Internal users sign in with SSO"."""
    opening = [token for token in x.tokens if token.key not in english.ARTICLES][:2]
    if [token.role for token in opening] != ["word", "word"]:
        return False
    return opening[0] in reversals(x, y) and opening[0].key not in english.COMMANDS
