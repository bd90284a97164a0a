"""Recognize text that only stands in for a memory. A doubtful case is no placeholder."""

import re
import unicodedata

# Letters and symbols that print as nothing: Hangul fillers, the empty Braille cell, joiners and selectors.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_HIDDEN = re.compile(r"\[\s*hidden[\W_]{1,9}(?:empty|draft[\W_]{1,3}duplicate)\s*\]", re.I)
_MARKUP = re.compile(r"</?(?:p|br|hr|div|span|b|i|u|em|strong|h[1-6]|ul|ol|li|code)\b[^<>]*>|&nbsp;", re.I)
_WORD = re.compile(r"[^\W_]+")
_STAND_INS = re.compile(
    r"(?:(?:tb[dac]|t b [dac]|to ?do|fixme|wip|n a|x{3,}+|placeholder(?: text)?+|coming soon|no content"
    r"|to be (?:determined|decided|defined|confirmed|announced|added|written|completed|done|filled in)"
    r"|fill (?:this |me )?in(?: later)?+|(?:add|insert|your) (?:content|text) here|(?:content|text) goes here"
    r"|lorem ipsum|待定|待补充|未定) )*+"
)
_LOREM_IPSUM = frozenset(
    _WORD.findall(
        """lorem ipsum dolor sit amet consectetur adipiscing adipisicing elit sed do eiusmod tempor incididunt
        ut labore et dolore magna aliqua enim ad minim veniam quis nostrud exercitation ullamco laboris nisi
        aliquip ex ea commodo consequat duis aute irure in reprehenderit voluptate velit esse cillum eu fugiat
        nulla pariatur excepteur sint occaecat cupidatat non proident sunt culpa qui officia deserunt mollit
        anim id est laborum"""
    )
)
# Anything longer says something, and need not be read.
_LONGEST_PLACEHOLDER = 2000


def is_blank(text: str) -> bool:
    """Whether `text` has only whitespace and invisible characters."""
    return all(map(_is_invisible, text))


def is_placeholder(title: str, content: str) -> bool:
    """Whether the title is marked as hidden, or the content is only "TBD", "..." or the like."""
    if _HIDDEN.search(title):
        return True
    content = content.strip()
    if len(content) > _LONGEST_PLACEHOLDER:
        return False
    text = unicodedata.normalize("NFKC", _MARKUP.sub(" ", content)).casefold()
    words = _WORD.findall(text)
    if words[:2] == ["lorem", "ipsum"] and _LOREM_IPSUM.issuperset(words):
        return True
    # A tick or a currency sign can be a whole answer.
    return bool(_STAND_INS.fullmatch(" ".join([*words, ""]))) and (
        bool(words) or not any(unicodedata.category(character) in ("So", "Sc") for character in text)
    )


def _is_invisible(character: str) -> bool:
    return (
        character.isspace()
        or unicodedata.category(character) in ("Cc", "Cf")
        or bool(_INVISIBLE.match(character))
    )
