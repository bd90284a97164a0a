"""What screening reports about two memories."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """`span_a` and `span_b` are the (start, end) of the statements concerned, in each content.

    `only_value_changed` means that the two are the same in everything but one value, so that either can
    supersede the other and lose nothing.
    """

    kind: Literal["duplicate", "conflict"]
    reason: str
    span_a: tuple[int, int]
    span_b: tuple[int, int]
    only_value_changed: bool = False
