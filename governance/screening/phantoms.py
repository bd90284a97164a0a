"""Recognize structure without substance. Unlike a placeholder, such a memory waits for a person's verdict."""

import re

from memories.placeholders import is_placeholder
from memories.statements import split

# Anything longer says something, and need not be read.
LONGEST_PHANTOM = 5000
# A template is unfilled when it has fewer words of its own than this for each gap.
WORDS_PER_GAP = 3

_UNSEEN = re.compile(r"\A---\r?\n(?:[ \t-].*\n|\w[\w -]*:.*\n|\r?\n)*?---$|<!--(?s:.*?)(?:-->|\Z)", re.M)
_MARKER = re.compile(r"(?:[-*+•]|\d{1,3}[.)])?\s*(?:\[[ xX]\])?\s*")
_LABEL = re.compile(r"[*_]*[^\W\d][\w /&'’()-]{0,40}[*_]*:[*_]*(?=\s|$)")
_BOLD_LINE = re.compile(r"\*\*[\w /&-]{1,40}\*\*")
_GAP = re.compile(
    r"\{\{[^{}]*\}\}|<%[^%]*%>|_{3,}|(?<![\w\]$\[])(?:\{[\w ]+\}|<[\w ,'’-]+>|\[[^\W\d][\w ,'’/-]+\](?![\](\[]))"
    r"|\b(?:TB[DC]|TODO|X{3,}|YYYY-MM-DD)\b"
)
_CODE = re.compile(r"`[^`]*`|</?(?:p|br|b|i|em|strong|div|span|ul|ol|li)>")
_WORD = re.compile(r"[^\W_]+")


def phantom_reason(title: str, content: str) -> str | None:
    """Return why a memory seems to say nothing, if it does."""
    if is_placeholder(title, content):
        return "It is only a placeholder."
    if len(content) > LONGEST_PHANTOM:
        return None
    body = _UNSEEN.sub("", content)
    statements = split(body)
    if any(statement.kind == "code" for statement in statements):
        return None
    headings = gaps = words = 0
    previous = None
    for start, end, kind, *_ in statements:
        text = body[start:end]
        is_table_head = kind == "row" != previous and body[end:].lstrip().startswith(
            ("|-", "| -", "|:", "| :")
        )
        previous = kind
        if kind == "heading" or is_table_head or _BOLD_LINE.fullmatch(text):
            headings += 1
            continue
        said, own_gaps = _GAP.subn("", _CODE.sub("code", _without(_LABEL, _without(_MARKER, text))))
        if is_placeholder("", said):
            gaps += own_gaps or 1
        else:
            gaps, words = gaps + own_gaps, words + (len(_WORD.findall(said)) or 1)
    if headings and not words:
        return "It has headings with nothing under them."
    if (gaps and not words) or (gaps > 1 and words < WORDS_PER_GAP * gaps):
        return "It looks like a template that was not filled in."
    return None


def _without(opening: re.Pattern[str], text: str) -> str:
    match = opening.match(text)
    return text[match.end() :] if match else text
