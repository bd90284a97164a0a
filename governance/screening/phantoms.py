"""Recognize structure without substance. Unlike a placeholder, such a memory is left to a reviewer."""

import re

from memories.placeholders import is_placeholder
from memories.statements import split

# Anything longer says something, and need not be read.
LONGEST_PHANTOM = 5000
LONGEST_HEADING = 80
# A template is unfilled when it has fewer words than this for each gap. A line with no gap has so many.
WORDS_PER_GAP = 3

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_TABLE_HEAD = re.compile(r"^(?=\|.*\n\| ?:?-)", re.M)
_BOLD_LINE = re.compile(r"\*\*[\w /&-]{1,40}\*\*")
# A list marker, a tick box and a label such as "Owner:".
_LEAD_IN = re.compile(
    r"\A(?:[-*+•]|\d{1,3}[.)])?\s*(?:\[[ xX]\]\s*)?(?:\*{0,2}\w[\w /&'’()-]{0,40}\**:\**(?!\S))?"
)
_GAP = re.compile(
    r"\{\{[^{}]*\}\}|<%[^%]*%>|_{3,}|\b(?:TB[DC]|TODO|X{3,}|YYYY-MM-DD)\b"
    r"|(?<![\w\]$\[])(?:\{[\w ]+\}|<[\w ,'’-]+>|\[[^\W\d][\w ,'’/-]+\](?![\](\[]))"
)
# A line that only promises text.
_PROMISE = re.compile(
    r"(?:(?:more |full )?(?:details?|notes?|info(?:rmation)?|content|text|more) )?(?:(?:is|are) )?"
    r"(?:to (?:follow|come|be (?:filled in|added|written|completed))|will (?:follow|be added)|coming"
    r"|work in progress|under construction)(?: (?:later|soon|shortly))?"
    r"|(?:write|fill|add|document|finish) (?:this|me)(?: (?:up|in|out))?(?: later)?",
    re.I,
)
_CODE = re.compile(r"`[^`]*`|</?(?:p|br|b|i|em|strong|div|span|ul|ol|li)>")
_WORD = re.compile(r"[^\W_]+")


def phantom_reason(title: str, content: str) -> str | None:
    """Return why a memory seems to say nothing, if it does."""
    if is_placeholder(title, content):
        return "It is only a placeholder."
    if len(content) > LONGEST_PHANTOM:
        return None
    body = _TABLE_HEAD.sub("# ", _COMMENT.sub("", content))
    headings = gaps = words = 0
    for start, end, kind, *_ in split(body):
        text = body[start:end]
        if kind == "code":
            return None
        if (kind == "heading" and len(text) <= LONGEST_HEADING) or _BOLD_LINE.fullmatch(text):
            headings += 1
            continue
        for line in text.splitlines():
            said, marked = _GAP.subn("", _CODE.sub("code", _LEAD_IN.sub("", line.strip())))
            if is_placeholder("", said) or _PROMISE.fullmatch(said.strip(" .…!")):
                gaps += marked or 1
            else:
                gaps += marked
                words += max(len(_WORD.findall(said)), 1 if marked else WORDS_PER_GAP)
    if not words:
        return "It has headings with nothing under them." if headings else "Nothing in it is filled in."
    if gaps > 1 and words < WORDS_PER_GAP * gaps:
        return "It looks like a template that was not filled in."
    return None
