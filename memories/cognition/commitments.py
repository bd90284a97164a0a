"""Which statements commit someone to something. A plain "will" does not: it needs a term or a rhythm."""

import re

from memories.facts import assertions

MOST_COMMITMENTS = 10
# Every commitment has one of these words, so the database can pass over most memories. PostgreSQL's syntax.
CUE = r"\m(will|shall|commit|promise|pledge|guarantee|undertake|intend|plan|agreed)|['’]ll\M"

_PERIOD = r"(?:(?:business |working )?(?:minute|hour|day|week|month|quarter|year|sprint|release)s?)"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_DATE = rf"(?:q[1-4]|20\d\d|(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH}|{_DAY}|(?:the )?end of|next {_PERIOD})"
_TERM = re.compile(
    rf"\b(?:from now on|going forward|(?:dai|week|month|quarter|year|annual)ly|(?:by|before|until) {_DATE}"
    rf"|(?:every|each|within|once an?) (?:\w+ )?(?:{_PERIOD}|{_DAY})|(?:will|shall|ll) (?:always|never))\b",
    re.I,
)
# Those who can give their word for the organization.
_PARTY = r"(?<!how )(?<!if )(?:we|(?:the|our) (?:\w+ ){0,2}(?:team|company)|team (?-i:[A-Z])\w+)"
_WILL = re.compile(rf"\b{_PARTY}(?: will| shall|['’]ll)\b", re.I)
_PLEDGE = re.compile(
    rf"\b{_PARTY}(?: are| is| have| has|['’][rv]e)? (?:commit(?:s|ted)? to|(?:promise|pledge|guarantee)s?\b"
    r"|(?:undertakes?|intends?|plans?|promised|pledged) to)|\bwe(?: have|['’]ve) agreed to",
    re.I,
)
_DOUBT = re.compile(r"\b(?:might|maybe|perhaps|probably|hopefully|no longer|whether|example)\b|[\"“]", re.I)


def is_commitment(statement: str) -> bool:
    text = " ".join(statement.split())
    return bool(_PLEDGE.search(text) or (_WILL.search(text) and _TERM.search(text))) and not _DOUBT.search(
        text
    )


def commitments(content: str) -> list[tuple[int, int]]:
    """The spans of a text's first commitments."""
    if not (_PLEDGE.search(flat := " ".join(content.split())) or _WILL.search(flat)):
        return []
    found = [(start, end) for start, end, *_ in assertions(content) if is_commitment(content[start:end])]
    return found[:MOST_COMMITMENTS]
