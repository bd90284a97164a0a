"""Tell when two texts are about different customers, regions, plans, environments or periods."""

from collections.abc import Set

from governance.screening.claims import Claim, Text
from governance.screening.values import Value
from governance.screening.vocabulary import EXCEPTIONS, NUMBERED, TITLE_WORDS
from governance.screening.wording import absent, are_alternatives, unmatched


def is_period(value: Value) -> bool:
    return "date" in value.kind or value.kind.startswith("period")


def is_label(claim: Claim, value: Value) -> bool:
    """Whether a number names a thing, as in "tier 2", and measures nothing."""
    if value.kind != "count":
        return value.kind == "version"
    before, after = claim.before(value.start)[-1:], claim.after(value.end)[:1]
    if any(token.key in NUMBERED for token in before):
        return True
    counts_things = any(claim.text[token.end - 1] == "s" and token.role == "word" for token in after)
    return any(token.is_name or (token.role == "word" and not counts_things) for token in before)


def differ_in_title(a: Text, b: Text, x: Claim, y: Claim) -> bool:
    """Whether the titles or headings put the statements `x` and `y` in different settings."""
    context_a, context_b = a.context(x), b.context(y)
    if x.heading and y.heading and _contrast(x.heading, y.heading, context_a, context_b):
        return True
    return _contrast(a.subject, b.subject, context_a, context_b) or bool(
        _other_periods(a.subject, b.subject, x) and _other_periods(b.subject, a.subject, y)
    )


def _other_periods(title: Claim, other: Claim, claim: Claim) -> list[Value]:
    """Return the periods and labels that only this title has, unless it merely repeats its statement."""
    own = unmatched(title.values, [*other.values, *claim.values])
    return [value for value in own if is_period(value) or _labels_subject(title, value)]


def _labels_subject(title: Claim, value: Value) -> bool:
    """True of "Tier 2 support", but not of "Answer 2" or "Refunds (2)"."""
    return (
        is_label(title, value)
        and not any(token.key in TITLE_WORDS for token in title.before(value.start)[-1:])
        and not title.text.endswith(("(", "#"), 0, value.start)
    )


def _contrast(x: Claim, y: Claim, context_x: Set[str], context_y: Set[str]) -> bool:
    only_x, only_y = absent(x.words, context_y) - TITLE_WORDS, absent(y.words, context_x) - TITLE_WORDS
    if not (only_x and only_y):
        return False
    if are_alternatives(only_x, only_y) or (only_x & _names(x) and only_y & _names(y)):
        return True
    # "Acme payment terms" and "Globex payment terms": the same thing, of something else.
    left, right = ([token.key for token in title.tokens if token.role == "word"] for title in (x, y))
    both_open_with_their_own = left[0] in only_x and right[0] in only_y
    return both_open_with_their_own and left[-1] == right[-1]


def _names(title: Claim) -> frozenset[str]:
    """Capitals mark no names in A Title Written Like This, except after its last preposition or dash."""
    words = [token for token in title.tokens if token.role == "word"]
    if any(title.text[token.start].islower() for token in words) or len(words) < 2:
        return title.names
    last = words[-1]
    set_apart = title.text[: last.start].rstrip().endswith((" for", " in", " at", "-", "–", "—", ":", "("))
    return frozenset([last.key] if set_apart else [])


def one_is_an_exception(x: Claim, y: Claim) -> bool:
    return bool(x.words & EXCEPTIONS) != bool(y.words & EXCEPTIONS)
