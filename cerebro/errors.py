"""The ways in which Cerebro says no. Every surface shows the same code, message and field."""

from collections.abc import Iterable
from typing import Any


class Refusal(Exception):
    """A request that was not carried out. The message says what to do next."""

    status = 400
    code = "invalid"
    headers: dict[str, str] = {}

    def __init__(self, message: str, *, code: str = "", field: str | None = None, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.field = field
        self.details = details

    def body(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, "field": self.field, **self.details}}


class Invalid(Refusal):
    pass


class Unauthenticated(Refusal):
    status = 401
    code = "unauthenticated"
    headers = {"WWW-Authenticate": "Bearer"}


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """Also what the caller may not read: the two must look the same."""

    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Misdirected(Refusal):
    status = 421
    code = "unknown_host"


class RateLimited(Refusal):
    status = 429
    code = "rate_limited"

    def __init__(self, message: str, *, retry_after: int = 1, **details: Any) -> None:
        super().__init__(message, retry_after=retry_after, **details)
        self.headers = {"Retry-After": str(retry_after)}


class Internal(Refusal):
    """A bug. Its request was rolled back, unless it struck while the reply was being made."""

    status = 500
    code = "internal"


class Unavailable(Refusal):
    status = 503
    code = "unavailable"


class OutcomeUnknown(Exception):
    """The client got no answer to a write that may have reached the server. Unlike a refusal, it may hold."""


def suggestion(given: str, valid: Iterable[str]) -> str:
    """A sentence, with a leading space, that names the valid choice nearest to `given`.

    It is empty if none is near: an agent takes a suggestion at its word.
    """
    from rapidfuzz import process  # Slow to import, and the command line imports this module.

    nearest = process.extractOne(given, list(valid), processor=str.casefold, score_cutoff=65)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""
