"""Find the values in a statement, so that "2 weeks" equals "14 days" and "2 pm" equals "14:00"."""

import re
from collections.abc import Callable, Iterator, Mapping
from math import inf, isclose
from typing import NamedTuple

from governance.screening.numbers import FRACTION, NUMBER, NUMBER_WORDS, ORDINALS, number

Amount = float | str | tuple[int | None, ...]
type Reading = tuple[str, Amount, str]

URL = re.compile(r"https?://[^\s<>()\[\]]*[\w/]")
# Calendar months and binary sizes convert only roughly: 3 months are 90 days, and 1 GB is 1,024 MB.
CONVERSION_TOLERANCE = 0.025


class Value(NamedTuple):
    """Values of one `kind` can be compared. A date's amount is (year, month, day), None where unsaid."""

    kind: str
    amount: Amount
    unit: str
    start: int
    end: int

    @property
    def is_moment(self) -> bool:
        return self.kind in ("date", "ambiguous date", "weekday", "time")

    @property
    def is_period(self) -> bool:
        return "date" in self.kind or self.kind.startswith("period")

    def is_comparable(self, other: Value) -> bool:
        if self.kind == other.kind and isinstance(self.amount, tuple) and isinstance(other.amount, tuple):
            return any(None not in parts for parts in zip(self.amount, other.amount, strict=True))
        return self.kind == other.kind

    def equals(self, other: Value) -> bool:
        mine, theirs = self.amount, other.amount
        if not self.is_comparable(other):
            return False
        if isinstance(mine, tuple) and isinstance(theirs, tuple):
            return all(x == y or x is None or y is None for x, y in zip(mine, theirs, strict=True))
        if isinstance(mine, float) and isinstance(theirs, float) and self.unit != other.unit:
            rough = self.kind == "size" or not {self.unit, other.unit}.isdisjoint(_CALENDAR_UNITS)
            return isclose(mine, theirs, rel_tol=CONVERSION_TOLERANCE if rough else 1e-9)
        return mine == theirs


def _table(entries: Mapping[str, float]) -> dict[str, float]:
    return {name: size for names, size in entries.items() for name in names.split()}


_DAY = 86_400
_SECONDS = _table(
    {
        "ms millisecond": 0.001,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "d day night": _DAY,
        "wk week": 7 * _DAY,
        "fortnight": 14 * _DAY,
        "mo month": 365 / 12 * _DAY,
        "quarter": 365 / 4 * _DAY,
        "yr year annum": 365 * _DAY,
        "decade": 3650 * _DAY,
    }
)
_CALENDAR_UNITS = {"mo", "month", "quarter", "yr", "year", "decade"}
_ADVERBS = {f"{unit}ly": unit for unit in ("hour", "night", "week", "fortnight", "month", "quarter", "year")}
_ADVERBS |= {"daily": "day", "biweekly": "fortnight", "annually": "year", "annual": "year"}
_POUND, _FOOT = 453.59237, 0.3048
_UNITS: dict[str, dict[str, float]] = {
    "size": {
        "byte": 1,
        "kb kib kilobyte": 2**10,
        "mb mib megabyte": 2**20,
        "gb gib gigabyte gig": 2**30,
        "tb tib terabyte": 2**40,
    },
    "weight": {"mcg µg microgram": 1e-6, "mg milligram": 1e-3, "g gram": 1, "kg kilo kilogram": 1e3}
    | {"t tonne": 1e6, "oz ounce": _POUND / 16, "lb": _POUND},
    "length": {"mm millimetre millimeter": 1e-3, "cm centimetre centimeter": 0.01, "metre meter": 1}
    | {"km kilometre kilometer": 1e3, "inch inches": _FOOT / 12, "ft foot feet": _FOOT, "mile": 5280 * _FOOT},
    "volume": {"ml millilitre milliliter": 1e-3, "cl": 0.01, "l litre liter": 1},
    "power": {"watt": 1, "kw kilowatt": 1e3, "mw megawatt": 1e6},
}
_MEASURES = {name: (kind, size) for kind, units in _UNITS.items() for name, size in _table(units).items()}
_CURRENCIES = {"$": "usd", "dollar": "usd", "€": "eur", "euro": "eur", "£": "gbp", "pound": "gbp"}
_CURRENCIES |= {"¥": "jpy", "yen": "jpy", "₹": "inr", "rupee": "inr"}
_CENTS = {"cent": "usd", "¢": "usd", "pence": "gbp", "p": "gbp"}
_MONTHS = re.findall(
    r"\w+", "january february march april may june july august september october november december"
)
_MONTH_NUMBERS = {name[:3]: n for n, name in enumerate(_MONTHS, 1)}
# The words in which values are written.
VALUE_WORDS = " ".join(
    [*_SECONDS, *_ADVERBS, *_MEASURES, *_CURRENCIES, *_MONTHS, *NUMBER_WORDS, "every per percent"]
)

_CODE = "usd|eur|gbp|jpy|inr|chf|cad|aud|nzd|sek|nok|dkk|cny|brl"
_CURRENCY = rf"(?:{_CODE}|dollar|euro|pound|yen|rupee)"
_SUM = rf"{NUMBER}(?:m[mn]?\b|b\b)?"
_UNIT = rf"(?:(?:business|working|calendar|full|whole) )?(?P<unit>{'|'.join(_SECONDS)})s?\b"
_LONG_UNIT = _UNIT.replace("(?P<unit>", r"(?=\w{3}|mo|yr)(?P<unit>")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|sept|{'|'.join(_MONTH_NUMBERS)})\b"
_DAY_OF_MONTH = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|{'|'.join(ORDINALS)})\b"
# "Sat" and "sun" are words too, so they count only in a range.
_WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu|thurs?|fri|(?<=[-–])(?:sat|sun))\b"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_OF_YEAR = rf"(?:\.?,? (?:of )?{_YEAR})?"


def _date(match: re.Match[str]) -> Reading:
    year, month, day = (match.groupdict().get(part) for part in ("year", "month", "day"))
    return (
        "date",
        (
            int(year) if year else None,
            (_MONTH_NUMBERS.get(month[:3]) or int(month)) if month else None,
            (ORDINALS.index(day) + 1 if day.isalpha() else int(day.rstrip("stndrh"))) if day else None,
        ),
        "",
    )


def _slashed_date(match: re.Match[str]) -> Reading:
    """03/04/2027 is March or April, depending on the writer: then it is compared only with its like."""
    low, high = sorted((int(match[1]), int(match[2])))
    if high > 12 or low == high:
        return "date", (int(match["year"]), low, high), ""
    return "ambiguous date", f"{int(match[1])}/{int(match[2])}/{match['year']}", ""


def _time(match: re.Match[str]) -> Reading:
    hour, half = int(match["hour"]), match.groupdict().get("half")
    hour = hour % 12 + (12 if half == "p" else 0) if half else hour
    return "time", hour * 60.0 + int(match["minute"] or 0), ""


def _money(match: re.Match[str]) -> Reading:
    name = match.groupdict().get("code") or match["currency"]
    if name in _CENTS:
        return f"money {_CENTS[name]}", number(match["n"]) / 100, ""
    return f"money {_CURRENCIES.get(name, name)}", number(match["n"]), ""


def _measure(match: re.Match[str]) -> Reading:
    kind, size = _MEASURES[match[2]]
    return kind, number(match[1]) * size, match[2]


def _duration(match: re.Match[str]) -> Reading:
    count = 1 if match["n"] in ("a", "an") else number(match["n"])
    halves = 0.5 if "and a half" in match[0] else 0
    return "duration", float((count + halves) * _SECONDS[match["unit"]]), match["unit"]


def _hours_and_minutes(match: re.Match[str]) -> Reading:
    return "duration", 3600 * number(match[1]) + 60 * number(match[2] or match[3]), "minute"


def _frequency(match: re.Match[str]) -> Reading:
    parts = match.groupdict()
    unit = _ADVERBS.get(match["unit"], match["unit"])
    every, times = parts.get("n") or "1", parts.get("times") or "once"
    periods = 2 if every == "other" else number(every)
    repeats = {"once": 1, "twice": 2}.get(times) or number(times) or 1
    return "frequency", float(periods * _SECONDS[unit] / repeats), unit


def _period(match: re.Match[str]) -> Reading:
    part = match["part"]
    name = part if len(part) == 2 else f"{part.split()[1][0]}{ORDINALS.index(part.split()[0]) + 1}"
    year = int(match["year"][-2:]) if match["year"] else None
    return f"period {name[0]}", (year, int(name[1])), ""


# The first pattern that matches at a position wins.
_PATTERNS: list[tuple[str, Callable[[re.Match[str]], Reading]]] = [
    (rf"{_YEAR}[-/](?P<month>[01]?\d)[-/](?P<day>[0-3]?\d)(?!\d)t?", _date),
    (rf"([0-3]?\d)[/.]([0-3]?\d)[/.]{_YEAR}", _slashed_date),
    (rf"{_DAY_OF_MONTH} (?:of )?{_MONTH}{_OF_YEAR}", _date),
    (rf"{_MONTH}\.? (?:the )?{_DAY_OF_MONTH}(?!:){_OF_YEAR}", _date),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _date),
    (rf"(?:(?!may|march\b)(?=\w{{5}}|june|july)|(?<=\b(?:in|of|by) )){_MONTH}", _date),
    (rf"(?<=the )(?=\d+[snrt]|\w+ (?:day )?of (?:each|every|the) month){_DAY_OF_MONTH}(?: day\b)?", _date),
    (rf"(?P<part>q[1-4]|h[12]|(?:{'|'.join(ORDINALS[:4])}) (?:quarter|half))\b{_OF_YEAR}", _period),
    (r"fy ?(?:20)?(\d\d)\b", lambda m: ("period y", (int(m[1]),), "")),
    (_WEEKDAY, lambda m: ("weekday", m[0][:3], "")),
    (r"(?P<hour>[01]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b", _time),
    (r"(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?::\d\d)?\b", _time),
    (r"(?:12 )?(noon|midday|midnight)\b", lambda m: ("time", 0.0 if m[1] == "midnight" else 720.0, "")),
    (rf"(?P<currency>[$€£¥₹]|{_CODE}) ?(?P<n>{_SUM})(?: (?P<code>{_CODE})\b)?", _money),
    (rf"(?P<n>{_SUM}) ?(?:us )?(?P<currency>{_CURRENCY}|[$€£]|{'|'.join(_CENTS)})s?(?!\w)", _money),
    (rf"({NUMBER}) ?(?:%|per ?cent\b|pct\b)", lambda m: ("percentage", number(m[1]), "")),
    (rf"({NUMBER}) basis points?", lambda m: ("percentage", round(number(m[1]) / 100, 9), "")),
    (rf"({NUMBER})[ -]?({'|'.join(_MEASURES)})s?\b", _measure),
    (
        rf"({NUMBER}) ?(?:°|degrees?\b)(?: ?(?:c|celsius|centigrade|(f|fahrenheit))\b)?",
        lambda m: ("fahrenheit" if m[2] else "degrees", number(m[1]), ""),
    ),
    (
        rf"({NUMBER}) ?(?:h|hr|hour)s?(?:(?:,| and)? ?({NUMBER}) ?(?:m|min|minute)s?|([0-5]\d))\b",
        _hours_and_minutes,
    ),
    ("unlimited", lambda _: ("count", inf, "")),
    (
        rf"(?:(?P<times>once|twice|{NUMBER} times) (?:an?|per|each|every)|every|each|per)"
        rf" (?:(?P<n>{NUMBER}|other) )?{_LONG_UNIT}",
        _frequency,
    ),
    (rf"(?:(?P<times>twice) )?(?P<unit>{'|'.join(_ADVERBS)})\b", _frequency),
    (rf"(?<=/){_LONG_UNIT}", _frequency),
    (rf"(?P<n>{FRACTION})(?: of)?(?: an?)?[ -]{_LONG_UNIT}", _duration),
    (rf"(?P<n>{NUMBER})(?: and a half)?[ -]?(?!quarters? of){_UNIT}(?: and a half)?", _duration),
    (rf"(?P<n>an?) (?!quarter of|second\b){_LONG_UNIT}(?: and a half)?", _duration),
    (r"(?<=\bnet )\d{1,3}\b(?![.,]\d)", lambda m: ("duration", float(m[0]) * _DAY, "day")),
    (rf"{FRACTION}(?![ -]party)", lambda m: ("percentage", round(number(m[0]) * 100, 6), "")),
    (
        r"v(\d{1,9}(?:\.\d{1,9}){0,3})\b|(\d{1,9}(?:\.\d{1,9}){2,3})\b",
        lambda m: ("version", m[1] or m[2], ""),
    ),
    (rf"(?:(?<=the )|(?!\d+ [a-z]{{3,}}s\b)){_YEAR}", _date),
    (
        rf"(?:(?<!the )(?<!no )(?!one of)|(?!one\b))({NUMBER})x?(?![a-z_])",
        lambda m: ("count", number(m[1]), ""),
    ),
]
_READERS = [(re.compile(pattern), read) for pattern, read in _PATTERNS]
# Trying every pattern at every word is slow, so this finds the few places where one could begin.
_BEGINNING = re.compile(
    r"(?<![a-z\d_])(?<![a-z]-(?=\d))(?<!\d\.)(?:[\d$€£¥₹]|[qhv]\d|fy|(?<=/)[a-z]"
    rf"|(?:{NUMBER}|{_MONTH}|{_CODE}|{_WEEKDAY}|unlimited|an?|half|once|twice|every|each|per|noon|midnight"
    rf"|{'|'.join([*ORDINALS, *_ADVERBS])})\b)"
)
_MINUS = re.compile(r"[^\d\s] [-−]$")
_AFTER_PREPOSITION = re.compile(r"\b(?:for|after|within|in|of|to|than|is|lasts?|takes?|gets?|ha(?:s|ve)) $")


def values(text: str) -> Iterator[Value]:
    """Yield the values of `text` in order."""
    # "İ" is the one letter that grows when lowered, which would shift the offsets.
    lowered = text.replace("İ", "I").lower().replace("\n", " ").replace("\xa0", " ").replace("\u202f", " ")
    lowered = URL.sub(lambda address: "_" * len(address[0]), lowered)
    position, follows_amount = 0, False
    while beginning := _BEGINNING.search(lowered, position):
        start, position = beginning.start(), beginning.start() + 1
        for pattern, read in _READERS:
            if match := pattern.match(lowered, start):
                kind, amount, unit = read(match)
                # "$5 a month" is a rate, but "$5 after a month" names a duration.
                if kind == "duration" and follows_amount and match.groupdict().get("n") in ("a", "an"):
                    is_rate = not _AFTER_PREPOSITION.search(lowered, max(start - 8, 0), start)
                    kind = "frequency" if is_rate else kind
                if isinstance(amount, float) and _MINUS.search(lowered, max(start - 3, 0), start):
                    amount, start = -amount, start - 1
                position, follows_amount = match.end(), True
                yield Value(kind, amount, unit, start, position)
                break
