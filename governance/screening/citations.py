"""Read what a memory's text says of other memories: that it replaces them, or only quotes them."""

import re

# A search answer that is saved back may have this many characters of introduction or comment.
LONGEST_REMARK = 120

_MID = r"mid_[0-9a-f]{24}\b"
_MARKUP = r"[\s:*_`\[(\"'“]{0,8}"
_SUPERSEDES = re.compile(
    rf"(?P<denial>(?:\b(?:not|never|no longer|nothing)|n['’]t) (?:\w+ )?)?(?<![^\W_])supersed(?:es?|ing)"
    rf"(?:{_MARKUP}(?:memory|memories|mid\b))?(?P<mids>(?:{_MARKUP}{_MID}[*`\]\"'”]*,?(?: and| &)?)+)",
    re.I,
)
_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.M)
_ATTRIBUTION = re.compile(rf"— .*\([\w-]+, {_MID}, version \d+\)|Disputed by: .*\({_MID}\)")


def superseded_mids(content: str) -> list[str]:
    """Return the mids after "Supersedes", unless that is denied or quoted from another memory."""
    claims = _SUPERSEDES.finditer(_QUOTED_LINE.sub("", content))
    named = " ".join(claim["mids"] for claim in claims if not claim["denial"])
    return list(dict.fromkeys(re.findall(_MID, named.lower())))


def quotations(content: str) -> frozenset[str]:
    """Return the lines that a search answer quotes, or nothing if `content` is no such answer."""
    if "mid_" not in content:
        return frozenset()
    lines = [line.strip() for line in content.splitlines()]
    said = [line for line in lines if not _ATTRIBUTION.match(line.lstrip("> "))]
    if len(said) == len(lines) or sum(len(line) for line in said if line[:1] != ">") > LONGEST_REMARK:
        return frozenset()
    # An answer may quote an answer that was saved earlier, and so have several marks on a line.
    return frozenset(line.lstrip("> ") for line in said if line[:1] == ">") - {"", "[…]"}


def is_saved_answer(content: str) -> bool:
    return bool(quotations(content))
