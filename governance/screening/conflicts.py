"""Decide whether two statements contradict each other: by a value, by their polarity or by a name."""

from functools import cached_property
from textwrap import shorten

from governance.screening import vocabulary as english
from governance.screening.claims import Claim, Text, Token
from governance.screening.subjects import differ_in_title, is_label, is_period, one_is_an_exception
from governance.screening.values import Value
from governance.screening.wording import (
    Swap,
    absent,
    are_alternatives,
    are_opposed,
    quote,
    reversals,
    swaps,
    unmatched,
)

# Brief memories this close are about one thing even if their statements share few words.
SAME_TOPIC = 0.6
LONGEST_QUOTATION = 120


class Pair:
    """The statement `x` of memory `a`, and the statement `y` of memory `b`."""

    def __init__(self, a: Text, b: Text, x: Claim, y: Claim) -> None:
        self.a, self.b, self.x, self.y = a, b, x, y
        self.is_brief = a.is_brief and b.is_brief
        # The words of each that the other memory does not even imply.
        self.only_x, self.only_y = absent(x.words, b.context(y)), absent(y.words, a.context(x))
        self.shared = (x.words - self.only_x) | (y.words - self.only_y)

    @cached_property
    def swaps(self) -> list[Swap] | None:
        return swaps(self.x, self.y)

    @cached_property
    def changes(self) -> list[tuple[Value, Value]]:
        """The values of one kind in which the statements differ."""
        x, y = self.x, self.y
        theirs = unmatched(y.values, self.a.values if self.is_brief else x.values)
        changes = []
        for mine in unmatched(x.values, self.b.values if self.is_brief else y.values):
            if other := next(filter(mine.is_comparable, theirs), None):
                theirs.remove(other)
                changes.append((mine, other))
        return changes

    @cached_property
    def is_about_different_things(self) -> bool:
        x, y = self.x, self.y
        return (
            one_is_an_exception(x, y)
            or are_alternatives(x.words - self.b.context(y), y.words - self.a.context(x))
            or any(self._sets_the_scene(mine) for mine, _ in self.changes)
            or differ_in_title(self.a, self.b, x, y)
        )

    @property
    def has_own_name(self) -> bool:
        """Whether one statement names someone or something that the other memory never mentions."""
        return bool(self.only_x & self.x.names or self.only_y & self.y.names)

    @cached_property
    def has_same_names(self) -> bool:
        """Whether each of two brief memories mentions all that the other names."""
        a, b = self.a, self.b
        return not (absent(a.names, b.context(self.y)) or absent(b.names, a.context(self.x)))

    def _sets_the_scene(self, value: Value) -> bool:
        """Whether a value says which case the statement is about, and not what holds in that case."""
        before = self.x.before(value.start)
        names_a_case = is_period(value) or is_label(self.x, value)
        is_subject = len(before) < 2 or before[-1].key in ("for", "during")
        if names_a_case and is_subject and self.x.after(value.end):
            return True
        if len(self.changes) < 2 or {mine.kind for mine, _ in self.changes} <= {"date", "weekday", "time"}:
            return False
        is_threshold = any(
            self.x.text[token.start : token.end] in english.THRESHOLDS for token in before[-1:]
        )
        return names_a_case or is_threshold or value.kind in ("frequency", "weekday")


def conflict(pair: Pair, cosine: float) -> str | None:
    """Return the reason why the two statements cannot both be true, if the rules find one."""
    if pair.changes:
        reason = _other_value(pair, cosine)
    elif are_opposed(pair.x, pair.y):
        reason = _other_polarity(pair)
    else:
        reason = _other_party(pair)
    return reason if reason and not pair.is_about_different_things else None


def contrast(x: Claim, y: Claim) -> str:
    """Return a reason that quotes both statements."""
    mine, theirs = (shorten(claim.text, LONGEST_QUOTATION, placeholder="…").rstrip(".") for claim in (x, y))
    return f"One says “{mine}”, the other “{theirs}”."


def _other_value(pair: Pair, cosine: float) -> str | None:
    x, y = pair.x, pair.y
    mine, theirs = pair.changes[0]
    if pair.swaps or pair.has_own_name or not pair.shared or _is_narrowed(pair):
        return None
    if pair.swaps is not None and are_opposed(x, y):
        return None
    if is_label(x, mine) and any(token.key in english.OPEN_ENDED for token in x.before(mine.start)[-3:-1]):
        return None
    unshared = len(pair.only_x) + len(pair.only_y)
    same_statement = unshared <= len(pair.shared) * (0.75 if pair.is_brief else 0.2)
    reworded = (
        pair.is_brief and cosine >= SAME_TOPIC and pair.has_same_names and not _share_a_subject_only(pair)
    )
    if not (same_statement or reworded) or not _count_the_same(pair, mine, theirs):
        return None
    return f"One says {quote(x, mine, mine)}, the other {quote(y, theirs, theirs)}."


def _count_the_same(pair: Pair, mine: Value, theirs: Value) -> bool:
    """5 seats and 3 projects are no two values of one thing."""
    if mine.kind != "count":
        return True
    nouns = [*pair.x.after(mine.end)[:1], *pair.y.after(theirs.end)[:1]]
    return pair.swaps is not None or any(noun.key in pair.shared for noun in nouns)


def _share_a_subject_only(pair: Pair) -> bool:
    """Whether both open with the same words and then part, as two facts about one thing do."""
    left, right = ([t.key for t in claim.tokens if t.role == "word"] for claim in (pair.x, pair.y))
    return bool(pair.only_x and pair.only_y) and left[:2] == right[:2]


def _is_narrowed(pair: Pair) -> bool:
    """Whether one statement is the other with a qualifier added, and so a special case of it."""
    if pair.only_x and pair.only_y:
        return False
    claim, other, extra = (pair.x, pair.y, pair.only_x) if pair.only_x else (pair.y, pair.x, pair.only_y)
    if not extra:
        return False
    words = [token.key for token in claim.tokens if token.role == "word"]
    qualifies_subject = words[0] in extra and pair.swaps is not None
    is_conditional = bool((claim.keys - other.keys) & english.CONDITIONS)
    return qualifies_subject or is_conditional or any(extra & group for group in english.ALTERNATIVES)


def _other_polarity(pair: Pair) -> str | None:
    x, y = pair.x, pair.y
    unshared = len(pair.only_x) + len(pair.only_y)
    if pair.swaps or pair.has_own_name or not (pair.shared or x.values) or _is_narrowed(pair):
        return None
    if unshared > (len(pair.shared) / 2 if pair.is_brief else 0) or not (x.words & y.words or x.values):
        return None
    if any(not is_period(value) for value in unmatched(x.values, y.values) + unmatched(y.values, x.values)):
        return None
    if _opposes_subjects(x, y) or _opposes_subjects(y, x):
        return None
    # A denial must be of what the other affirms, and not of an aside that the other leaves out.
    for claim, other, own in ((x, y, pair.only_x), (y, x, pair.only_y)):
        for reversal in reversals(claim, other):
            denied = [token.key for token in claim.after(reversal.end) if token.role == "word"][:2]
            if reversal.role == "negation" and denied and own.issuperset(denied):
                return None
    return contrast(x, y)


def _opposes_subjects(x: Claim, y: Claim) -> bool:
    """True of "External users sign in with SSO" and "Internal users sign in with SSO"."""
    first = x.tokens[1] if x.tokens[0].key in english.ARTICLES and len(x.tokens) > 1 else x.tokens[0]
    is_adjective = first.role == "word" and any(token.role == "word" for token in x.after(first.end)[:1])
    return is_adjective and first in reversals(x, y) and first.key not in english.COMMANDS


def _other_party(pair: Pair) -> str | None:
    x, y = pair.x, pair.y
    if not pair.swaps or len(pair.swaps) > 1:
        return _other_owner(pair)
    mine, theirs = pair.swaps[0]
    if not (pair.only_x and pair.only_y) or max(len(mine), len(theirs)) > 4:
        return None
    if pair.only_x - {token.key for token in mine} or pair.only_y - {token.key for token in theirs}:
        return None
    if _joined(x, mine) == _joined(y, theirs) or (not pair.is_brief and len(pair.shared) < 3):
        return None
    if not (_fills_a_sole_place(x, mine) and _fills_a_sole_place(y, theirs)):
        return None
    return f"One says {quote(x, mine[0], mine[-1])}, the other {quote(y, theirs[0], theirs[-1])}."


def _joined(claim: Claim, tokens: list[Token]) -> str:
    return "".join(filter(str.isalnum, quote(claim, tokens[0], tokens[-1]).casefold()))


def _other_owner(pair: Pair) -> str | None:
    """Find "Kite owns billing" against "Billing is owned by Heron"."""
    x, y = pair.x, pair.y
    if not (x.words & y.words & english.SOLE_ROLES and pair.only_x and pair.only_y):
        return None
    if not (pair.only_x <= x.names and pair.only_y <= y.names) or pair.swaps:
        return None
    return contrast(x, y) if ("by" in x.keys) != ("by" in y.keys) else None


def _fills_a_sole_place(claim: Claim, party: list[Token]) -> bool:
    """Whether the sentence leaves room for only one answer where `party` stands."""
    before, after = claim.before(party[0].start), claim.after(party[-1].end)
    while before and before[-1].is_name:
        before.pop()
    is_named = all(
        claim.text[token.start].isupper() or token.is_name for token in party if token.role == "word"
    )
    keys = [token.key for token in before if token.key not in english.ARTICLES]
    following = [token.key for token in after]
    if len(keys) <= is_named and not english.COPULAS.intersection(keys) and after:
        holds_the_post = following[0] in english.COPULAS and following[1:2] in (["the"], ["our"])
        acts = [token.key for token in after[:2] if not claim.text.endswith("ed", 0, token.end)]
        return (is_named and holds_the_post) or not english.SOLE_ROLES.isdisjoint(acts)
    if (
        len(before) < 2
        or not keys
        or before[-1].key in ("a", "an")
        or not english.OPEN_ENDED.isdisjoint(keys)
    ):
        return False
    is_modifier = bool(after) and after[0].role == "word" and keys[-1] not in ("by", "at")
    if english.COPULAS.intersection(following) or is_modifier or claim.text.endswith("(", 0, party[0].start):
        return False
    if keys[-1] == "by":
        return True
    if keys[-1] in english.COPULAS:
        return is_named or (before[0].key in ("the", "our") and "default" in keys)
    return is_named and keys[-1] not in ("for", "of", "and", "or") and not (claim.values and keys[-1] == "in")
