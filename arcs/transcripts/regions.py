"""Which region a piece of work belongs in."""

from collections import Counter
from datetime import timedelta
from pathlib import PurePosixPath

from arcs.transcripts import cues
from arcs.transcripts.exchanges import Exchange

QUICK_WIN = timedelta(hours=2)
# The lesser of the technical and the creative signs makes a bridge from this share of both.
BRIDGE_FROM = 0.3
# A reaction is looked for in so many of a prompt's first characters.
REACTION = 140

# Editing these says nothing about whether work is technical.
_NOT_CODE = {"", ".md", ".mdx", ".txt", ".rst", ".tex", ".svg", ".fountain"}


def is_delighted(prompt: str) -> bool:
    """A reaction comes before whatever is asked next, unlike the "beautiful" in "make it beautiful"."""
    if not (delight := cues.DELIGHT.search(prompt[:REACTION])):
        return False
    before, around = prompt[: delight.start()], prompt[: delight.end() + REACTION // 2]
    return not (cues.WISH.search(before) or cues.REQUEST.search(before) or cues.DOUBT.search(around))


def signs_in(exchange: Exchange, *, is_follow_up: bool) -> Counter[str]:
    edits_code = any(PurePosixPath(name).suffix.lower() not in _NOT_CODE for name in exchange.edited)
    return Counter(
        technical=len(cues.TECHNICAL.findall(exchange.prompt)) + edits_code,
        creative=len(cues.CREATIVE.findall(exchange.prompt)),
        delight=int(is_follow_up and is_delighted(exchange.prompt)),
    )


def region_of(ignition: str, signs: Counter[str], *, is_clean_win: bool, took: timedelta) -> str:
    if cues.INCIDENT.search(ignition):
        return "amygdala"
    if signs["delight"] and is_clean_win and took < QUICK_WIN:
        return "pineal"
    technical, creative = signs["technical"], signs["creative"]
    if min(technical, creative) >= max(BRIDGE_FROM * (technical + creative), 2):
        return "bridge"
    return "right" if creative > technical else "left"
