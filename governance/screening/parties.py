"""Find two statements that put different people, teams, tools or places where only one can be."""

from itertools import takewhile

from governance.screening import vocabulary as english
from governance.screening.claims import Claim, Text, Token
from governance.screening.pairs import Pair
from governance.screening.wording import contrast, quote

LONGEST_PARTY = 4


def other_party(pair: Pair) -> str | None:
    x, y = pair.x, pair.y
    if not (pair.swaps and swaps_one_party(pair)):
        return contrast(x, y) if not pair.swaps and _has_other_owner(pair) else None
    mine, theirs = pair.swaps[0]
    if not (
        pair.answers_with_alternatives or (_fills_a_sole_place(x, mine) and _fills_a_sole_place(y, theirs))
    ):
        return None
    return f"One says {quote(x, mine[0], mine[-1])}, the other {quote(y, theirs[0], theirs[-1])}."


def swaps_one_party(pair: Pair) -> bool:
    """Whether the statements differ in one short phrase, and in nothing else."""
    if not (pair.swaps and len(pair.swaps) == 1 and pair.only_x and pair.only_y):
        return False
    mine, theirs = pair.swaps[0]
    return (
        max(len(mine), len(theirs)) <= LONGEST_PARTY
        and (pair.is_brief or len(pair.shared) > 2)
        and pair.only_x <= {token.key for token in mine}
        and pair.only_y <= {token.key for token in theirs}
        and _letters(pair.x, mine) != _letters(pair.y, theirs)
        and not (_is_its_topic(pair.a, pair.only_x) and _is_its_topic(pair.b, pair.only_y))
    )


def _is_its_topic(text: Text, party: set[str]) -> bool:
    """A memory titled "Shipping to Norway" is about Norway, and leaves room for one about Chile."""
    return not party.isdisjoint(text.subject.words) and not text.has_a_statement_as_title


def _letters(claim: Claim, tokens: list[Token]) -> str:
    return "".join(filter(str.isalnum, quote(claim, tokens[0], tokens[-1]).casefold()))


def _has_other_owner(pair: Pair) -> bool:
    """Find another name in other words: "Kite owns billing", "Billing is owned by Heron"."""
    x, y = pair.x, pair.y
    has_sole_role = bool(x.words & y.words & english.SOLE_ROLES)
    if not (has_sole_role or (_closing_name(x) and _closing_name(y))):
        return False
    # A statement's first word may be a name too.
    sides = (x, pair.only_x), (y, pair.only_y)
    if not all(own and own <= claim.names.union(claim.sequence[:1]) for claim, own in sides):
        return False
    if _closing_name(x) >= pair.only_x and _closing_name(y) >= pair.only_y:
        return has_sole_role or (len(x.words & y.words) > 1 and ":" not in x.text)
    # The one is the other turned round.
    is_turned = ("by" in x.keys) != ("by" in y.keys) or bool(_closing_name(x)) != bool(_closing_name(y))
    return has_sole_role and is_turned


def _closing_name(claim: Claim) -> set[str]:
    """Return the name in "The treasurer is Ana Silva" or "Treasurer: Ana Silva"."""
    name = list(takewhile(lambda token: token.is_name, reversed(claim.tokens)))
    if not name:
        return set()
    verb = claim.tokens[-len(name) - 1 :][0]
    is_the_answer = verb.key in english.COPULAS or claim.text.startswith(":", verb.end)
    return {token.key for token in name} if is_the_answer else set()


def _fills_a_sole_place(claim: Claim, party: list[Token]) -> bool:
    """Whether the sentence leaves room for only one answer where `party` stands."""
    before, after = claim.before(party[0].start), claim.after(party[-1].end)
    while before and before[-1].is_name:
        before.pop()
    is_named = all(
        token.is_name or claim.text[token.start].isupper() for token in party if token.role == "word"
    )
    leading = [token.key for token in before if token.key not in english.ARTICLES]
    following = [token.key for token in after]
    if after and len(leading) <= is_named and english.COPULAS.isdisjoint(leading):
        # It is the subject: "Ana is the treasurer", "Team Kite owns billing".
        holds_the_post = following[0] in english.COPULAS and following[1:2] in (["the"], ["our"])
        acts = [token.key for token in after[:2] if not claim.text.endswith("ed", 0, token.end)]
        return (is_named and holds_the_post) or not english.SOLE_ROLES.isdisjoint(acts)
    if len(before) < 2 or not leading or not leaves_one_answer(claim, party):
        return False
    if leading[-1] == "by" or (is_named and leading[-1] in english.SOLE_ROLES):
        return True
    if after and after[0].role == "word" and leading[-1] != "at":
        return False  # It only says which kind of the next word is meant.
    if leading[-1] in english.COPULAS:
        return is_named or (before[0].key in ("the", "our") and "default" in leading)
    return is_named and not (claim.values and leading[-1] == "in")


def leaves_one_answer(claim: Claim, party: list[Token]) -> bool:
    """False where `party` is one of many, as in "supports X", or only narrows the subject."""
    before = claim.before(party[0].start)
    leading = [token.key for token in before if not token.is_name and token.key not in ("the", "our")]
    return (
        bool(leading)
        and leading[-1] not in ("a", "an", "for", "of", "and", "or")
        and english.OPEN_ENDED.isdisjoint(leading)
        and english.COPULAS.isdisjoint(token.key for token in claim.after(party[-1].end))
        and not claim.text.endswith("(", 0, party[0].start)
    )
