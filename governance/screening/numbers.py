"""Read numbers written in digits or in English words."""

import re

_SMALL = re.findall(
    r"\w+",
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""",
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SUFFIXES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
NUMBER_WORDS = [*_WORDS, *_SCALES, *_PARTS]
ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]

_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
# 1.200,50 and 12,50, but not the list 1,2,3.
_CONTINENTAL = r"(?<!\d,)(?:\d{1,3}(?:[. ]\d{3}){1,6}|\d{1,18}),\d\d?(?!,?\d)|\d{1,3}(?:\.\d{3}){2,6}"
_DIGITS = rf"(?:{_CONTINENTAL}|(?:\d{{1,3}}(?:[,' ]\d{{3}}){{1,6}}|\d{{1,18}})(?:\.\d{{1,9}})?)(?!\d)"
NUMBER = (
    rf"(?:{_DIGITS}(?:k\b|bn\b| {_SCALE})?"
    rf"|(?:{_WORD}|a {_SCALE})(?:[ -](?:{_WORD}|{_SCALE}(?: and(?= {_WORD}))?)){{0,8}})"
)
FRACTION = rf"(?:(?:a|one|two|three)[ -](?:{'|'.join(_PARTS)})s?|half)\b"

_PIECE = re.compile(r"[\d.]+|[a-z]+")
_GROUPING = re.compile(r"(?<=\d)[,' ](?=\d{3})")


def number(text: str) -> float:
    """Return the value of lower-case text that matches `NUMBER` or `FRACTION`, with any suffix ("1.2m")."""
    total = group = 0.0
    text = _GROUPING.sub("", text)
    if "," in text or text.count(".") > 1:
        text = text.replace(".", "").replace(",", ".")
    for piece in _PIECE.findall(text):
        if scale := _SCALES.get(piece) or _SUFFIXES.get(piece):
            group = (group or 1) * scale
            if scale >= 1000:
                total, group = total + group, 0
        elif parts := _PARTS.get(piece.removesuffix("s")):
            group = (group or 1) / parts
        else:
            group += _WORDS.get(piece, 0) if piece.isalpha() else float(piece)
    return round(total + group, 9)
