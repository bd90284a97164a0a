"""Why a review is open, in words.

The words quote the memories, so they are worked out when they are shown, and erasure has none to remove.
"""

from collections.abc import Sequence
from math import nan

from governance.models import Cause, Review
from governance.screening import Text, compare, phantom_reason
from memories.models import Memory

# Longer memories take too long to read again while a page waits.
LONGEST = 20_000


def is_as_found(review: Review, sides: Sequence[Memory]) -> bool:
    """Whether the sides still have the text that was screened."""
    return review.texts == {side.mid: side.text_version for side in sides if side.content}


def explain(review: Review, sides: Sequence[Memory]) -> str:
    cause, particular = Cause(review.cause), None
    if is_as_found(review, sides) and max(len(side.content) for side in sides) <= LONGEST:
        if cause == Cause.HOLLOW:
            particular = phantom_reason(sides[0].title, sides[0].content)
        elif cause in (Cause.DISAGREEMENT, Cause.COPIES) and len(sides) == 2:
            old, new = (Text(side.live_title, side.live_content) for side in sides)
            finding = compare(old, new, review.cosine or nan)
            particular = finding.reason if finding and finding.kind == review.kind else None
    return particular or cause.label
