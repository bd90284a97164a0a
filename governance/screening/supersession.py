"""Decide whether one memory is another with a new value. No person checks this, so any doubt means no."""

from governance.screening import vocabulary as english
from governance.screening.claims import Claim, Text
from governance.screening.pairs import Pair
from governance.screening.subjects import is_label
from governance.screening.values import Value
from governance.screening.wording import unmatched


def only_value_changed(pair: Pair) -> bool:
    if len(pair.changes) != 1:
        return False
    a, b, x, y = pair.a, pair.b, pair.x, pair.y
    mine, theirs = pair.changes[0]
    return (
        _around(a, x, mine) == _around(b, y, theirs)
        and _title_adds_nothing(a, b)
        and _title_adds_nothing(b, a)
        and _is_the_answer(x, mine)
    )


def _around(text: Text, claim: Claim, value: Value) -> tuple[list[str], list[str]]:
    before, after = text.content[: claim.span[0] + value.start], text.content[claim.span[0] + value.end :]
    return before.split(), after.rstrip().removesuffix(".").split()


def _title_adds_nothing(text: Text, other: Text) -> bool:
    """Only a title may tell whose terms or which quarter a memory is about."""
    title = text.subject
    own_words = title.words - other.subject.words - text.words - english.TITLE_WORDS - english.QUANTITIES
    own_names = title.names - other.subject.keys - text.words - english.TITLE_WORDS
    own_values = unmatched(title.values, [*other.subject.values, *text.values])
    return not (own_words or own_names or own_values)


def _is_the_answer(claim: Claim, value: Value) -> bool:
    """Whether the statement gives one named thing's standing value, and not an event or one case of many."""
    before, after = claim.before(value.start), claim.after(value.end)
    if not any(token.role == "word" for token in before) or before[0].key in english.PRONOUNS | {"a", "an"}:
        return False
    if is_label(claim, value) or claim.words & english.OPEN_ENDED or english.is_past(claim.text):
        return False
    is_whole_number = claim.text[value.start : value.end].isdigit() and value.kind == "count"
    if is_whole_number and before[-1].role == "word" and claim.text[before[-1].end - 1] != "s":
        return False  # "The guest in cabin 17 prefers tea" only looks like "The plan allows 17 users".
    if value.is_moment or value.is_period:
        return bool(claim.words & english.MILESTONES)
    # "A 10 kg bag costs $5", and "Orders over $50 need a signature".
    picks_a_case = before[-1].key in english.ARTICLES | english.CONDITIONS | english.THRESHOLDS | {
        "for",
        "of",
    }
    return not (picks_a_case and any(token.role == "word" for token in after))
