"""Turn text into the terms of the keyword index."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from py_rust_stemmers import SnowballStemmer

LONGEST_TERM = 80

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about also am an and any are as at be because been being but by can could did do does doing for
        from had has have having he her here hers him his how i if in into is it its just many may me might
        much must my no nor not of on or our ours please shall she should so some such than that the their
        theirs them then there these they this those to too us very was we were what when where whether which
        while who whom whose why will with would you your yours""",
    )
)

# `\w` leaves out combining marks, which are the vowels of Indic scripts and Thai.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c).startswith("M"))
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: scripts in which spaces do not delimit words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
    "\U00020000-\U000323af"
)
_WORD = rf"(?:[^\W_{_UNSPACED}][{_MARKS}]*)+"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|({_WORD}(?:[-_./:@]{{1,2}}{_WORD})*(?:\+\+|#(?!\w))?)")
# Most chunks are one word with some punctuation, and need none of the patterns below.
_PLAIN_WORD = re.compile(r'[("*`\[_]*([A-Za-z][a-z]{0,40})[)"*`\]_.,;:!?]*')
_JOINER = re.compile(r"[-_./:@+#]+")
_IDENTIFIER = re.compile(r"[^\W\d]\d*[-.]\d|\d\.\d+\.\d|\w_\w|\w\w\.[a-z]{2}|/.+/")
_NUMBER = re.compile(r"\d+")
_UNSPACED_TERM = re.compile(f"[{_UNSPACED}]")
# The particles and question words of Chinese and Japanese. Some are also parts of other words, so they
# are indexed, and only taken out of queries: what is left of such a word still matches it.
_PARTICLES = re.compile(
    "[为為]什[么麼]|什[么麼]|怎[么麼][样樣]?|如何|哪[里裡儿个個些]?|多少|多久|可以|[请請][问問]|我[们們]?"
    "|[的了吗嗎呢是在有谁誰]|教えて|ください|について|で[すき]|ます|いくら|いつ|どこ|どう|から|まで|[何はがをのにでとへか]"
)
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})(?=\d{2,9}$)")
# "v1.30.2" is also written "1.30.2", and is a release of "1.30".
_VERSION = re.compile(r"[vV]?((\d+\.\d+)(?:\.\d+)?)")
_CLITIC = re.compile(r"(?<=\w)(?:'(?:s|d|m|re|ve|ll))\b|\b[a-z]{2,6}n't\b", re.I)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# Unicode normalization is quadratic in a pile of marks, and no language stacks this many.
_MARK_PILE = re.compile(rf"[{_MARKS}\uff9e\uff9f\U00010000-\U0001efff]{{16,}}")
# Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and invisible characters.
_ACCENTS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\xad\u200c\u200d\ufe00-\ufe0f]"
)
_PLAIN_FORMS = str.maketrans(
    dict(zip("øØłŁđĐı’‐", "oOlLdDi'-", strict=True)) | {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
)
_stem = SnowballStemmer("english").stem_word


def terms(text: str) -> list[str]:
    """Return the terms of `text`, with repeats. Stop words count only as names, or when there is no other."""
    found: list[str] = []
    stopped: list[str] = []
    previous = "."
    for chunk in text.split():
        words, stop_words = (_analyse_cached if len(chunk) <= 40 else _analyse)(chunk)
        found += words
        if stop_words:
            stopped += stop_words
            if not words and _is_name(chunk, previous):
                found += stop_words
        previous = chunk
    return found or stopped


def query_terms(text: str) -> list[str]:
    """Return the distinct terms of a query, in order."""
    text = plainly_cased(text)
    return list(dict.fromkeys(terms(_PARTICLES.sub(" ", text)) or terms(text)))


def plainly_cased(query: str) -> str:
    """Capitals mean nothing where every word has one."""
    words = query.split()
    return query.lower() if len(words) > 3 and not any(word[0].islower() for word in words) else query


def identifier_terms(query: Iterable[str]) -> set[str]:
    """Return the terms that name one exact thing (`inc-2041`, `v1.30`, `max_size`), with their numbers."""
    whole = {term for term in query if _IDENTIFIER.search(term)}
    return whole.union(part for term in whole for part in _JOINER.split(term) if part.isdigit())


def names_another(query: Collection[str], passage: Collection[str]) -> bool:
    """Whether the passage has none of the query's identifiers of some kind, but another of that kind."""
    kinds = {term: _NUMBER.sub("0", term) for term in query if _IDENTIFIER.search(term)}
    held = {kind for term, kind in kinds.items() if term in passage or term.removeprefix("v") in passage}
    lacking = set(kinds.values()) - held
    return bool(lacking) and any(_NUMBER.sub("0", term) in lacking for term in passage)


def unspaced_terms(some: Iterable[str]) -> set[str]:
    """Return the terms that are in a script without spaces, such as Chinese or Japanese."""
    return set(filter(_UNSPACED_TERM.match, some))


def _is_name(chunk: str, previous: str) -> bool:
    """Whether a stop word is written as a name: "IT", "in May", "The Who"."""
    if chunk.islower() or len(chunk) < 2 or not chunk[1].isalpha() or chunk in ("AND", "OR", "NOT"):
        return False
    return chunk.isupper() or (chunk[0].isupper() and previous[-1].isalpha())


def _analyse(chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the terms and the stop words in a run of characters without spaces."""
    if plain := _PLAIN_WORD.fullmatch(chunk):
        word = plain[1].lower()
        return ((), (word,)) if word in STOP_WORDS else ((_stem(word),), ())
    found: list[str] = []
    for unspaced, token in _TOKEN.findall(_THOUSANDS.sub("", _CLITIC.sub("", _fold(chunk)))):
        found += [*unspaced, *map("".join, pairwise(unspaced))] if unspaced else _forms(token)
    return (
        tuple(_stem(word) if word.isalpha() else word for word in found if word not in STOP_WORDS),
        tuple(word for word in found if word in STOP_WORDS),
    )


_analyse_cached = lru_cache(maxsize=30_000)(_analyse)


def _fold(text: str) -> str:
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFKD", _MARK_PILE.sub(" ", text))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed)).translate(_PLAIN_FORMS)


def _forms(token: str) -> list[str]:
    """Return a word, or an identifier whole and in parts, so that the exact one matches the most terms."""
    parts = _JOINER.split(token)
    humps = [hump for part in parts for hump in _HUMP.split(part)]
    version = _VERSION.fullmatch(token)
    forms = [token, *token.split("/"), *parts, *humps, *(version.groups() if version else ())]
    return list(dict.fromkeys(form.casefold()[:LONGEST_TERM] for form in forms if form))
