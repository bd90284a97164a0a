"""Tell when two texts are about different customers, regions, plans, environments or periods."""

import re
from collections.abc import Set

from governance.screening.claims import Claim, Text
from governance.screening.values import Value
from governance.screening.vocabulary import COMMANDS, NUMBERED, PRONOUNS, TITLE_WORDS
from governance.screening.wording import absent, are_alternatives, unmatched


def is_period(value: Value) -> bool:
    return "date" in value.kind or value.kind.startswith("period")


def is_label(claim: Claim, value: Value) -> bool:
    """Whether a number names a thing, as in "tier 2", and measures nothing."""
    if value.kind != "count":
        return value.kind == "version"
    before, after = claim.before(value.start), claim.after(value.end)
    if not before or before[-1].role != "word":
        return False
    noun = before[-1]
    if noun.is_name or noun.key in NUMBERED:
        return True
    if not re.fullmatch(r"\w #?\w+", claim.text[noun.end - 1 : value.end]):
        return False
    is_subject = len(before) == 1 and noun.key not in COMMANDS
    return is_subject or not any(
        token.role == "word" and claim.text[token.end - 1] == "s" for token in after[:1]
    )


def differ_in_title(a: Text, b: Text, x: Claim, y: Claim) -> bool:
    """Whether the titles or headings put the statements `x` and `y` in different settings."""
    context_a, context_b = a.context(x), b.context(y)
    if x.heading and y.heading and _contrast(x.heading, y.heading, context_a, context_b):
        return True
    if a.has_a_statement_as_title and b.has_a_statement_as_title:
        context_a = context_b = context_a & context_b | x.words | y.words
    title_a, title_b = a.subject, b.subject
    own_a, own_b = title_a.words - context_b - TITLE_WORDS, title_b.words - context_a - TITLE_WORDS
    # "It opens at 9" and "Inspected yearly" are about whatever their titles say.
    leans_on_title = len(x.words) < 2 or x.tokens[0].key in PRONOUNS
    return (
        bool(leans_on_title and own_a and own_b and not title_a.words & title_b.words)
        or _contrast(title_a, title_b, context_a, context_b)
        or bool(_other_periods(title_a, title_b, x) and _other_periods(title_b, title_a, y))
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
    both_open_with_their_own = x.sequence[0] in only_x and y.sequence[0] in only_y
    return both_open_with_their_own and x.sequence[-1] == y.sequence[-1]


def _names(title: Claim) -> frozenset[str]:
    """Capitals mark no names in A Title Written Like This, except after its last preposition or dash."""
    words = [token for token in title.tokens if token.role == "word"]
    if any(title.text[token.start].islower() for token in words) or len(words) < 2:
        return title.names
    last = words[-1]
    set_apart = title.text[: last.start].rstrip().endswith((" for", " in", " at", "-", "–", "—", ":", "("))
    return frozenset([last.key] if set_apart else [])
