import re
from typing import NamedTuple

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import Levenshtein

# Figures such as 1.45 stay whole. Chinese and Japanese have no spaces, so each character is a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\d+(?:[.,:]\d+)+|[^\W\u3040-\u30ff\u3400-\u9fff]+|\s+|.")


class Diff(NamedTuple):
    """HTML for an element of the class `diff`: each side with its own words marked, and both in one."""

    old: SafeString
    new: SafeString
    both: SafeString


def word_diff(old: str, new: str, *, around: int = 0) -> Diff:
    """With `around`, only about that many unchanged characters are kept on either side of a change."""
    left, right, both = [], [], []
    for same, was, now in _stretches(_WORD.findall(old), _WORD.findall(new)):
        if same and 0 < 3 * around < len(was):
            was = now = f"{was[:around]} […] {was[-around:]}"
        removed = escape(was) if same or not was else format_html("<del>{}</del>", was)
        added = escape(now) if same or not now else format_html("<ins>{}</ins>", now)
        left.append(removed)
        right.append(added)
        both.append(added if same else removed + added)
    return Diff(*(mark_safe("".join(side)) for side in (left, right, both)))


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    """Alternately what is the same and what differs. A space between two changes joins them."""
    numbers = {word: number for number, word in enumerate({*old, *new})}
    # Unlike difflib and Indel, this needs neither quadratic memory nor minutes for the longest memories.
    steps = list(Levenshtein.opcodes([numbers[word] for word in old], [numbers[word] for word in new]))
    spans: list[tuple[bool, list[str], list[str]]] = []
    for n, step in enumerate(steps):
        was, now = "".join(old[step.src_start : step.src_end]), "".join(new[step.dest_start : step.dest_end])
        same = step.tag == "equal" and not (was == " " and 0 < n < len(steps) - 1)
        if not spans or spans[-1][0] != same:
            spans.append((same, [], []))
        spans[-1][1].append(was)
        spans[-1][2].append(now)
    return [(same, "".join(was), "".join(now)) for same, was, now in spans]
