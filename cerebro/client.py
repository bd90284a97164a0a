"""The verbs, for Python programs. docs/agents.md says which calls are repeated, and when."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from itertools import count
from time import monotonic, sleep
from typing import TYPE_CHECKING, Any, NamedTuple, Self, Unpack, cast
from uuid import uuid4

import httpx2

from cerebro import connection, errors, fields, transport

if TYPE_CHECKING:
    from cerebro import replies

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5


class _Failure(NamedTuple):
    refusal: errors.Refusal
    may_pass: bool
    may_have_landed: bool


class Client:
    """A connection to Cerebro, which threads may share. The defaults are CEREBRO_URL and CEREBRO_TOKEN.

    A call returns the reply, or raises a `Refusal` if nothing was changed, or `OutcomeUnknown`. One attempt
    waits `timeout` seconds for an answer, and no new one starts after `retry_for` seconds.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, timeout: float = 60, retry_for: float = 75
    ) -> None:
        self.url, self.retry_for = connection.base_url(url), retry_for
        self._http = httpx2.Client(**transport.options(self.url, token, timeout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def init(self) -> replies.Init:
        return cast("replies.Init", self._read("init", {}))

    def load(self, query: str | None = None, **options: Unpack[fields.Load]) -> replies.Load:
        return cast("replies.Load", self._read("load", {"query": query, **options}))

    def search(self, query: str, **options: Unpack[fields.Search]) -> replies.Search:
        return cast("replies.Search", self._read("search", {"query": query, **options}))

    def inventory(self, **options: Unpack[fields.Search]) -> Iterator[replies.Memory]:
        """Every current memory, without its content, fetched a page at a time."""
        cursor = None
        while True:
            page = self.load(mode="list", cursor=cursor, **options)
            yield from page["memories"]
            if not (cursor := page["next_cursor"]):
                return

    def save(self, **memory: Unpack[fields.Save]) -> replies.Save:
        return cast("replies.Save", self._call("save", memory, repeatable=True))

    def save_many(self, memories: Iterable[fields.Save]) -> replies.Batch:
        """Up to 500 in one transaction. Each result is a reply of `save`, or an error."""
        batch = {"memories": list(memories)}
        return cast("replies.Batch", self._call("memories/batch", batch, repeatable=True))

    def update(self, mid: str, **changes: Unpack[fields.Update]) -> replies.Update:
        # A repeat could overwrite what somebody else has changed since the first attempt.
        return cast("replies.Update", self._call("update", {"mid": mid, **changes}, repeatable=False))

    def config(self, action: fields.Action, **details: Unpack[fields.Config]) -> replies.Config:
        # A repeat could re-admit somebody who has been revoked since the first attempt.
        return cast("replies.Config", self._call("config", {"action": action, **details}, repeatable=False))

    def alarm(self, **alarm: Unpack[fields.Alarm]) -> replies.Raised:
        return cast("replies.Raised", self._call("alarms", alarm, repeatable=True))

    def arcs(self, action: fields.ArcAction, **details: Any) -> dict[str, Any]:
        writes = action not in ("list", "read", "board")
        return dict(self._call("arcs", {"action": action, **details}, repeatable=not writes, writes=writes))

    def _read(self, verb: str, payload: Mapping[str, object]) -> Any:
        return self._call(verb, payload, repeatable=True, writes=False)

    def _call(
        self, verb: str, payload: Mapping[str, object], *, repeatable: bool, writes: bool = True
    ) -> Any:
        body = json.dumps(payload, ensure_ascii=False, allow_nan=False, default=_as_text).encode()
        headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid4())}
        deadline, in_doubt = monotonic() + self.retry_for, False
        backoffs = map(_backoff, count())
        while isinstance(outcome := self._attempt(verb, body, headers), _Failure):
            # A later refusal says nothing about an earlier attempt that went unanswered.
            in_doubt |= writes and outcome.may_have_landed
            pause = outcome.refusal.details.get("retry_after", 0) + next(backoffs)
            if outcome.may_pass and (repeatable or not in_doubt) and monotonic() + pause <= deadline:
                sleep(pause)
            elif in_doubt:
                message = f"The request to {verb} may have been carried out. Look before you send it again."
                raise errors.OutcomeUnknown(message) from outcome.refusal
            else:
                raise outcome.refusal
        return outcome

    def _attempt(self, verb: str, body: bytes, headers: dict[str, str]) -> dict[str, Any] | _Failure:
        try:
            response = self._http.post(f"{self.url}/api/v1/{verb}/", content=body, headers=headers)
        except httpx2.RequestError as error:
            sent = not isinstance(error, transport.NEVER_SENT)
            return _Failure(transport.silence(self.url, error), may_pass=True, may_have_landed=sent)
        if response.is_success and isinstance(reply := transport.json_of(response), dict):
            return reply
        refusal = transport.refusal_in(response)
        # Even Cerebro's own 503 leaves doubt: the database may have gone just after it committed.
        cut_off = refusal.code == errors.Unavailable.code and not 300 <= refusal.status < 500
        return _Failure(
            refusal,
            may_pass=cut_off or isinstance(refusal, errors.RateLimited),
            may_have_landed=cut_off or isinstance(refusal, errors.Internal),
        )


def _backoff(attempt: int) -> float:
    """Random, so that clients that failed together do not return together."""
    return random.uniform(0.5, 1) * min(FIRST_PAUSE * 2.0 ** min(attempt, 10), LONGEST_PAUSE)


def _as_text(value: object) -> str:
    if isinstance(value, datetime) and not value.tzinfo:
        value = value.astimezone()  # Local time, which Cerebro would take for the organization's.
    if not isinstance(value, date):
        raise TypeError(f"JSON cannot hold a {type(value).__name__}.")
    return value.isoformat()
