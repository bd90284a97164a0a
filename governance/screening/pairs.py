"""Pair the statements of two memories that are worth comparing, in time linear in their length."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from heapq import nlargest, nsmallest
from itertools import product, takewhile

from governance.screening import vocabulary as english
from governance.screening.claims import Claim, Text
from governance.screening.subjects import differ_in_opening, differ_in_title, is_label
from governance.screening.values import Value
from governance.screening.wording import Swap, absent, are_alternatives, swaps, unmatched

# In longer memories, two statements must share this much of their terms.
OVERLAP = 0.4
# In brief ones, a name can be most of a statement.
IN_BRIEF = 0.25
# A statement is looked up by its rarest terms, and meets only so many others through each.
RAREST = 3
CANDIDATES = 12
MOST_PAIRS = 400


class Pair:
    """The statement `x` of memory `a`, and the statement `y` of memory `b`."""

    def __init__(self, a: Text, b: Text, x: Claim, y: Claim) -> None:
        self.a, self.b, self.x, self.y = a, b, x, y
        self.is_brief = a.is_brief and b.is_brief

    @cached_property
    def only_x(self) -> set[str]:
        """The words of `x` that the other memory does not even imply."""
        return absent(self.x.words, self.b.context(self.y))

    @cached_property
    def only_y(self) -> set[str]:
        return absent(self.y.words, self.a.context(self.x))

    @cached_property
    def shared(self) -> frozenset[str]:
        return (self.x.words - self.only_x) | (self.y.words - self.only_y)

    @property
    def unshared(self) -> int:
        return len(self.only_x) + len(self.only_y)

    @property
    def has_own_name(self) -> bool:
        return bool(self.only_x & self.x.names or self.only_y & self.y.names)

    @cached_property
    def swaps(self) -> list[Swap] | None:
        return swaps(self.x, self.y)

    @cached_property
    def changes(self) -> list[tuple[Value, Value]]:
        """The values of one kind in which the statements differ."""
        x, y = self.x, self.y
        if not (x.values and y.values):
            return []
        if [token.key for token in x.tokens] == [token.key for token in y.tokens]:
            in_place = zip(x.values, y.values, strict=True)
            changed = [(mine, theirs) for mine, theirs in in_place if not mine.equals(theirs)]
            if len(changed) > 1 and not unmatched(x.values, y.values) and _keeps_values_apart(x):
                return changed  # The values have changed places.
        others = unmatched(y.values, self.a.values if self.is_brief else x.values)
        changes = []
        for mine in unmatched(x.values, self.b.values if self.is_brief else y.values):
            if other := next(filter(mine.is_comparable, others), None):
                others.remove(other)
                changes.append((mine, other))
        return changes

    @cached_property
    def has_same_names(self) -> bool:
        """Whether each of two brief memories mentions all that the other names."""
        a, b = self.a, self.b
        return not (absent(a.names, b.context(self.y)) or absent(b.names, a.context(self.x)))

    @property
    def shares_a_subject_only(self) -> bool:
        """Whether both open with the same words and then part, as two facts about one thing do."""
        return bool(self.only_x and self.only_y) and self.x.sequence[:2] == self.y.sequence[:2]

    @cached_property
    def is_about_different_things(self) -> bool:
        x, y = self.x, self.y
        return (
            bool(x.words & english.EXCEPTIONS) != bool(y.words & english.EXCEPTIONS)
            or (
                are_alternatives(x.words - self.b.context(y), y.words - self.a.context(x))
                and not self.answers_with_alternatives
            )
            or self._has_other_case
            or any(self._sets_the_scene(mine) for mine, _ in self.changes)
            or self._lacks_a_subject
            or differ_in_title(self.a, self.b, x, y)
            or differ_in_opening(self.a, self.b, x, y)
        )

    @property
    def answers_with_alternatives(self) -> bool:
        """True of "Acme is on the Pro plan" and "Acme is on the Basic plan", whose subject is the same."""
        if not (self.swaps and len(self.swaps) == 1 and are_alternatives(self.only_x, self.only_y)):
            return False
        mine = self.swaps[0].mine
        leading = takewhile(lambda token: token.role == "stop", reversed(self.x.before(mine[0].start)))
        keys = {token.key for token in leading}
        return bool(keys & english.COPULAS) and "for" not in keys and len(self.x.after(mine[-1].end)) < 3

    @property
    def is_narrowed(self) -> bool:
        """Whether one statement is the other with a qualifier added, and so a special case of it."""
        if bool(self.only_x) == bool(self.only_y):
            return False
        claim, other = (self.x, self.y) if self.only_x else (self.y, self.x)
        extra = self.only_x or self.only_y
        qualifies_subject = claim.sequence[0] in extra and self.swaps is not None
        is_conditional = bool((claim.keys - other.keys) & english.CONDITIONS)
        return qualifies_subject or is_conditional or any(extra & group for group in english.ALTERNATIVES)

    @property
    def _lacks_a_subject(self) -> bool:
        """True of a note's own "Date: 3 May" and, in a long memory, of "It takes an hour" or "Size: 5"."""
        x = self.x
        if x.words and x.words <= english.STAMPS:
            return True
        return (
            not self.is_brief and len(self.shared) < 2 and (":" in x.text or bool(x.keys & english.PRONOUNS))
        )

    @property
    def _has_other_case(self) -> bool:
        """True of two rows of a tariff ("A 5 kg bag costs $9"), or of a diary ("Met Ana on 3 May")."""
        x, changed = self.x, [mine for mine, _ in self.changes]
        if len(changed) < 2:
            return any(value.is_period for value in changed) and _is_one_occasion(x)
        first, last = changed[0], changed[-1]
        between = {token.key for token in x.after(first.end) if token.end <= last.start}
        leading = {token.key for token in x.before(first.start)[-1:]}
        return bool(between) and between.isdisjoint(("and", "or", "to")) and leading <= english.CASES

    def _sets_the_scene(self, value: Value) -> bool:
        """Whether a value says which case the statement is about, and not what holds in that case."""
        before = [token.key for token in self.x.before(value.start)]
        names_a_case = value.is_period or is_label(self.x, value)
        if names_a_case and (len(before) < 2 or before[-1] in ("for", "during")) and self.x.after(value.end):
            return True
        if len(self.changes) < 2 or all(mine.is_moment for mine, _ in self.changes):
            return False
        is_threshold = not english.THRESHOLDS.isdisjoint(before[-1:])
        return names_a_case or is_threshold or value.kind in ("frequency", "weekday")


def _is_one_occasion(claim: Claim) -> bool:
    """True of "There is a course on…" and "Met Ana on…", but not of "Planned launch is on…"."""
    if claim.wording.startswith(("there is a", "there will be a", "there was a")):
        return True
    verb, *others = claim.tokens
    has_object = any(token.is_name or token.key in english.ARTICLES for token in others[:1])
    return has_object and english.is_past(claim.text[: verb.end]) and claim.keys.isdisjoint(english.COPULAS)


def _keeps_values_apart(claim: Claim) -> bool:
    """False of a list such as "Monday and Friday", whose order says nothing."""
    roles = " ".join(token.role for token in claim.tokens if token.key not in ("and", "or"))
    return "value value" not in roles


def may_align(a: Text, b: Text) -> bool:
    """Whether a statement of one has enough of the other's terms to be worth reading. Most have not."""
    if a.is_brief and b.is_brief:
        sides = ((x, y.terms | y.subject.terms) for x, y in ((b, a), (a, b)))
        return any(claim.has_share(terms, IN_BRIEF) for text, terms in sides for claim in text.claims)
    # Only `b` is split. A statement without terms is in no pair, and matters only if it is repeated.
    return any(
        claim.has_share(a.terms, OVERLAP) if claim.terms else claim.wording in a.wordings
        for claim in b.claims
    )


def align(a: Text, b: Text) -> list[Pair]:
    """Return the most alike first. A statement that both memories have is settled, and in no pair."""
    least = 0.0 if a.is_brief and b.is_brief else OVERLAP
    mine = [claim for claim in a.claims if claim.wording not in b.wordings]
    theirs = [claim for claim in b.claims if claim.wording not in a.wordings]
    scored = [(score, x, y) for x, y in _candidates(mine, theirs) if (score := overlap(x, y)) >= least]
    return [Pair(a, b, x, y) for _, x, y in nlargest(MOST_PAIRS, scored, key=lambda entry: entry[0])]


def overlap(x: Claim, y: Claim) -> float:
    shared = len(x.terms & y.terms)
    return shared / (len(x.terms) + len(y.terms) - shared or 1)


def _candidates(mine: list[Claim], theirs: list[Claim]) -> Iterator[tuple[Claim, Claim]]:
    if min(len(mine), len(theirs)) <= CANDIDATES:
        yield from product(mine, theirs)
        return
    index = defaultdict(list)
    for claim in theirs:
        for term in claim.terms:
            index[term].append(claim)
    for claim in mine:
        rarest = nsmallest(RAREST, (index[term] for term in sorted(claim.terms) if term in index), key=len)
        yield from product([claim], dict.fromkeys(other for some in rarest for other in some[:CANDIDATES]))
