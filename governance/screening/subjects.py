"""Tell when two texts are about different customers, regions, plans, environments or periods."""

import re
from collections.abc import Set

from governance.screening.claims import Claim, Text
from governance.screening.values import Value
from governance.screening.vocabulary import COMMANDS, NUMBERED, PRONOUNS, QUANTITIES, TITLE_WORDS
from governance.screening.wording import absent, are_alternatives, unmatched

_NUMBERED_WORD = re.compile(r"\w #?\w+")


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
    is_subject = len(before) == 1 and noun.key not in COMMANDS
    counts_things = bool(after) and after[0].role == "word" and not is_subject
    return not counts_things and bool(_NUMBERED_WORD.fullmatch(claim.text, noun.end - 1, value.end))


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
        or (_names_its_own_case(a, b, x) and _names_its_own_case(b, a, y))
    )


def differ_in_opening(a: Text, b: Text, x: Claim, y: Claim) -> bool:
    """Whether "It has 80 seats" or "Seats: 80" follows openings that name different things."""
    first_a, first_b = a.claims[0], b.claims[0]
    leans_on_it = ": " in x.text or any(token.key in PRONOUNS for token in x.tokens[:1])
    if not leans_on_it or x.span[0] <= first_a.span[0] or y.span[0] <= first_b.span[0]:
        return False
    return _contrast(first_a, first_b, a.words | a.subject.words, b.words | b.subject.words, in_prose=True)


def differ_in_aspect(a: Text, b: Text) -> bool:
    """True of the titles "Loan term" and "Loan decision", but not of "Loan period" and "Loan length"."""
    own_a, own_b = (
        text.subject.words - other.subject.words - other.words - TITLE_WORDS
        for text, other in ((a, b), (b, a))
    )
    return bool(own_a and own_b and (own_a | own_b) - QUANTITIES) and (
        a.subject.sequence[0] == b.subject.sequence[0]
    )


def _names_its_own_case(text: Text, other: Text, claim: Claim) -> bool:
    """Whether a title has a period or a label that the other lacks, and not just its statement's answer."""
    title = text.subject
    own = unmatched(title.values, other.subject.values)
    unsaid = unmatched(own, claim.values)
    labels = unsaid if text.has_a_statement_as_title else own
    return any(value.is_period for value in unsaid) or any(_labels_subject(title, v, claim) for v in labels)


def _labels_subject(title: Claim, value: Value, claim: Claim) -> bool:
    """True of "Tier 2 support", but not of a counter: "Answer 2", "Refunds (2)", "Refund window 2"."""
    if not is_label(title, value) or title.text.endswith(("(", "#"), 0, value.start):
        return False
    noun = {token.key for token in title.before(value.start)[-1:]}
    ends_a_topic = not title.after(value.end) and len(title.words) > 1 and title.words <= claim.words
    return not (noun & TITLE_WORDS or (ends_a_topic and unmatched([value], claim.values)))


def _contrast(
    x: Claim, y: Claim, context_x: Set[str], context_y: Set[str], *, in_prose: bool = False
) -> bool:
    only_x, only_y = absent(x.words, context_y) - TITLE_WORDS, absent(y.words, context_x) - TITLE_WORDS
    if not (only_x and only_y):
        return False
    names_x, names_y = (x.names, y.names) if in_prose else (_names(x), _names(y))
    if are_alternatives(only_x, only_y) or (only_x & names_x and only_y & names_y):
        return True
    # "Acme payment terms" and "Globex payment terms": the same thing, of something else.
    return x.sequence[0] in only_x and y.sequence[0] in only_y and x.sequence[-1] == y.sequence[-1]


def _names(title: Claim) -> frozenset[str]:
    """Capitals mark no names in A Title Written Like This, except after its last preposition or dash."""
    words = [token for token in title.tokens if token.role == "word"]
    if any(title.text[token.start].islower() for token in words) or len(words) < 2:
        return title.names
    last = words[-1]
    set_apart = title.text[: last.start].rstrip().endswith((" for", " in", " at", "-", "–", "—", ":", "("))
    return frozenset([last.key] if set_apart else [])
