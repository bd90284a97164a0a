"""Which statements commit someone to something. A plain "will" does not: it needs a term or a rhythm."""

import re

from memories.facts import assertions

MOST_COMMITMENTS = 10
# Every commitment has one of these words, so the database can pass over most memories. PostgreSQL's syntax.
CUE = r"\m(will|shall|commit|promise|pledge|guarantee|undertake|intend|plan|agreed|now\s+on|forward)|['’]ll\M"

_PERIOD = r"(?:(?:business |working )?(?:minute|hour|day|week|month|quarter|year|sprint|release)s?)"
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
_DATE = rf"(?:q[1-4]|20\d\d|(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH}|{_DAY}|(?:the )?end of|then|next {_PERIOD})"
_TERM = re.compile(
    rf"\b(?:from now on|going forward|(?:dai|week|month|quarter|year|annual)ly|(?:by|before|until) {_DATE}"
    rf"|(?:every|each|within|once an?) (?:\w+ )?(?:{_PERIOD}|{_DAY}|morning|night)|on {_DAY}s"
    r"|(?:will|shall|ll) (?:always|never)|we (?:will|shall) not(?! be| need| have))\b",
    re.I,
)
# Those who can give their word.
_PARTY = r"(?<!how )(?<!if )(?:we|(?:the|our) (?:\w+ ){0,2}(?:team|company)|team (?-i:[A-Z])\w+)"
# A person, a team or a company that opens the statement: "Lena", "Support". Plurals are mostly things.
_NAME = (
    r"^\W*(?:\w+: )?(?!(?:it|you|he|she|they|the\w*|that|th[io]s\w*|an?|each|every\w*|no\w+|always|never)\b)"
    r"(?-i:[A-Z][a-z]*[a-rt-z](?: [A-Z][a-z]+)?)"
)
_WILL = re.compile(
    rf"\b{_PARTY}(?: will| shall|['’]ll)\b|{_NAME} (?:will|shall) (?!(?:\w+ )?be\b)"
    r"|\b(?:from now on|going forward),? (?:we|(?:\w+ ){1,4}will)\b",
    re.I,
)
_PLEDGE = re.compile(
    rf"\b{_PARTY}(?: are| is| have| has|['’][rv]e)? (?:commit(?:s|ted)? to|(?:promise|pledge|guarantee)s?\b"
    r"|(?:undertakes?|intends?|plans?|promised|pledged) to)|\bwe(?: have|['’]ve)? agreed to"
    rf"|{_NAME} (?:(?:is|has) committed to|(?:commits|promise[sd]|pledge[sd]|undertakes) to|guarantees)\b",
    re.I,
)
_DOUBT = re.compile(r"\b(?:might|maybe|perhaps|probably|hopefully|no longer|whether|example)\b", re.I)
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_QUOTATION_MARK = re.compile(r'["“”]')


def is_commitment(statement: str) -> bool:
    text = _QUOTED.sub("…", " ".join(statement.split()))
    # A mark that is left belongs to a quotation of several sentences.
    if _DOUBT.search(text) or _QUOTATION_MARK.search(text):
        return False
    return bool(_PLEDGE.search(text) or (_WILL.search(text) and _TERM.search(text)))


def commitments(content: str) -> list[tuple[int, int]]:
    """The spans of a text's first commitments."""
    found = [(start, end) for start, end, *_ in assertions(content) if is_commitment(content[start:end])]
    return found[:MOST_COMMITMENTS]
