"""Dates and lists, as people write them."""

import re
import warnings
from datetime import datetime

from dateutil import parser

from sources.reading.sections import DateOrder, Unreadable

# A part that the text leaves out is taken from these, and so shows as a difference.
_DEFAULTS = [datetime.fromisoformat(day) for day in ("2000-01-01", "2004-03-03")]


def moment(text: str, order: DateOrder) -> str:
    """The time in ISO 8601. Nothing is guessed."""
    either = [order == "day-first"] if order else [False, True]
    day_first = [False] if re.match(r"\d{4}", text) else either
    # dateutil reads GMT+1 as POSIX does, as an hour behind.
    plain = re.sub(r"\(?(?:GMT|UTC)([+-][\d:]+)\)?(?: \([\w ]+\))?", r"\1", text[:100])
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            readings = [
                {parser.parse(plain, default=default, dayfirst=first) for default in _DEFAULTS}
                for first in day_first
            ]
        if any(len(each) > 1 for each in readings):
            raise ValueError
        found = {each.pop().isoformat() for each in readings}
    except ValueError, ArithmeticError, parser.UnknownTimezoneWarning:
        raise Unreadable(f"'{text[:40]}' is not a whole date. Write it as 2026-12-31.") from None
    if len(found) > 1:
        raise Unreadable(
            f"The date '{text}' could have its day or its month first. "
            "Write it as 2026-12-31, or set the order of dates (--dates)."
        )
    return found.pop()


def tags(value: object) -> list[str]:
    parts = value if isinstance(value, list) else re.split(r"[,;|]|\s(?=#)", str(value or ""))
    names = (str(part).strip().lstrip("#") for part in parts if isinstance(part, str | int))
    return list(dict.fromkeys(filter(None, names)))


def plain_name(name: object) -> str:
    """A column's or a property's name, whatever its case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", str(name).casefold()))
