"""Ask the entailment model about brief memories that the rules leave open.

Left to itself the model calls any two customers or regions a contradiction, so the rules frame each question.
"""

from governance.screening.conflicts import may_be_reworded, other_value
from governance.screening.duplicates import may_paraphrase
from governance.screening.entailment import Entailment
from governance.screening.pairs import Pair
from governance.screening.parties import leaves_one_answer, swaps_one_party
from governance.screening.wording import contrast, quote

SURE, LIKELY, DOUBTFUL = 0.97, 0.7, 0.25
# Each question costs tens of milliseconds, so only the most alike statements get one.
MOST_QUESTIONS = 2


def means_the_same(whole: Pair, pairs: list[Pair], model: Entailment) -> bool:
    if not may_paraphrase(whole, pairs):
        return False
    verdicts = model.both_ways(whole.x.text, whole.y.text)
    weaker, stronger = sorted(verdict.follows for verdict in verdicts)
    if max(verdict.contradicts for verdict in verdicts) > LIKELY:
        return False
    # A memory also follows from one that adds detail to it, but then it has no words of its own.
    both_reword = min(len(whole.only_x), len(whole.only_y)) > 1 and whole.has_same_names
    return weaker >= LIKELY or (stronger >= LIKELY and both_reword and not whole.x.values)


def contradiction(whole: Pair, pairs: list[Pair], model: Entailment) -> tuple[Pair, str] | None:
    """Return the statements that cannot both be true, and why."""
    if whole.is_about_different_things:
        return None
    if whole.changes:
        changed = [pair for pair in pairs if pair.changes][:MOST_QUESTIONS]
        reasons = ((pair, _other_value(pair, whole, model)) for pair in changed)
        return next(((pair, reason) for pair, reason in reasons if reason), None)
    pair = pairs[0]
    if pair.is_narrowed or (pair.swaps and not _swaps_the_answer(pair)):
        return None
    if not pair.swaps and not whole.has_same_names:
        return None
    weaker, stronger = sorted(verdict.contradicts for verdict in model.both_ways(whole.x.text, whole.y.text))
    is_on_topic = len(pair.x.words & pair.y.words) > 1 and not pair.shares_a_subject_only
    if whole.x.values and whole.y.values and not pair.swaps:
        is_borne_out = weaker >= SURE and is_on_topic  # Any two numbers look like a contradiction to it.
    else:
        is_borne_out = weaker >= LIKELY or is_on_topic
    return (pair, contrast(pair.x, pair.y)) if stronger >= SURE and is_borne_out else None


def _other_value(pair: Pair, whole: Pair, model: Entailment) -> str | None:
    """The model is poor at arithmetic, so it is asked whether the statements agree once their values do."""
    if not may_be_reworded(whole) or pair.is_about_different_things or not (reason := other_value(pair)):
        return None
    mine, theirs = pair.changes[0]
    levelled = pair.y.text[: theirs.start] + quote(pair.x, mine, mine) + pair.y.text[theirs.end :]
    follows = max(verdict.follows for verdict in model.both_ways(pair.x.text, levelled))
    return reason if follows >= DOUBTFUL else None


def _swaps_the_answer(pair: Pair) -> bool:
    if not (pair.swaps and swaps_one_party(pair)):
        return False
    sides = zip((pair.x, pair.y), pair.swaps[0], strict=True)
    return all(
        leaves_one_answer(claim, party) and len(claim.after(party[-1].end)) < 2 for claim, party in sides
    )
