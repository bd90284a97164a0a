"""Find which statements of two memories are worth comparing, in time linear in their length."""

from heapq import nlargest, nsmallest

from governance.screening.claims import Claim, Text
from governance.screening.conflicts import Pair

# In longer memories, two statements must share this many of their terms, and this much of them.
FEWEST_SHARED = 2
OVERLAP = 0.6
# A statement is looked up by its rarest terms, and meets only so many others through each.
RAREST = 3
CANDIDATES = 12
MOST_PAIRS = 400


def align(a: Text, b: Text) -> list[Pair]:
    """Return the most alike first. A statement that both memories have is settled, and in no pair."""
    least, fewest = (0.0, 0) if a.is_brief and b.is_brief else (OVERLAP, FEWEST_SHARED)
    scored = [
        (overlap, x, y)
        for x in a.claims
        for y in _candidates(x, b)
        if (shared := len(x.terms & y.terms)) >= fewest
        and (overlap := shared / (len(x.terms) + len(y.terms) - shared or 1)) >= least
        and x.wording not in b.wordings
        and y.wording not in a.wordings
    ]
    return [Pair(a, b, x, y) for _, x, y in nlargest(MOST_PAIRS, scored, key=lambda entry: entry[0])]


def _candidates(claim: Claim, text: Text) -> list[Claim]:
    if len(text.claims) <= RAREST * CANDIDATES:
        return text.claims
    index = text.claims_by_term
    rarest = nsmallest(RAREST, (index[term] for term in sorted(claim.terms) if term in index), key=len)
    return list(dict.fromkeys(other for claims in rarest for other in claims[:CANDIDATES]))
