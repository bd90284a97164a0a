"""Alarms as server-sent events. However many listen, a process spends one thread and two connections on them.

A notification carries nothing, and only brings the next poll forward. What a listener is sent is read from
the table of events, with their token and grants as they are at that moment.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any

import psycopg
from django.db import connection, connections
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from api import gate
from api.alarms_listener import Listener, event, positions
from api.refusing import refuse
from arcs.actions.alarms import CHANNEL
from cerebro.errors import Conflict, Invalid, Refusal, Unavailable

logger = logging.getLogger(__name__)


POLL_SECONDS = 1.0
# With no alarm to send, this is how soon a stream learns of a new grant, or ends for a revoked token.
RECHECK_SECONDS = 30.0
RECONNECT_SECONDS = 5.0
STALLED_SECONDS = 30.0
MOST_PER_USER = 250


class AlarmStream:
    """An ASGI application. It serves while `running()` is entered."""

    def __init__(self) -> None:
        # Not one of the requests' threads: slow requests must not delay an alarm, nor listeners the requests.
        self.thread = ThreadPoolExecutor(1, "alarms")
        self.listeners: dict[Listener, asyncio.Event] = {}
        self.per_user: Counter[str] = Counter()
        self.wanted, self.notified = asyncio.Event(), asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._poll())]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            self.thread.submit(connections.close_all)
            self.thread.shutdown(wait=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] != "GET":
            advice = Invalid("Use GET here.", code="method_not_allowed")
            return await JSONResponse(advice.body(), 405, {"Allow": "GET"})(scope, receive, send)
        headers = Request(scope).headers
        try:
            listener = await self._in_django(
                Listener, headers.get("authorization", ""), headers.get("last-event-id", "")
            )
            if self.per_user[listener.user_id] >= MOST_PER_USER:
                raise Conflict(f"You have {MOST_PER_USER} streams open. Close one.", code="too_many_streams")
        except Refusal as refusal:
            return await refuse(refusal, scope, receive, send)
        self.listeners[listener] = asyncio.Event()
        self.per_user[listener.user_id] += 1
        self.wanted.set()
        try:
            # It also ends the stream when the server is told to stop.
            response = EventSourceResponse(self._events(listener), sep="\n", send_timeout=STALLED_SECONDS)
            await response(scope, receive, send)
        finally:
            del self.listeners[listener]
            self.per_user[listener.user_id] -= 1

    async def _events(self, listener: Listener) -> AsyncIterator[ServerSentEvent]:
        wake = self.listeners[listener]
        while True:
            wake.clear()
            try:
                for each in await self._in_django(listener.news):
                    yield each
            except Unavailable:
                await asyncio.sleep(POLL_SECONDS)
            except Refusal as refusal:
                yield event("refused", refusal.body())
                return
            else:
                if not listener.is_behind:
                    await _until(wake, RECHECK_SECONDS)

    async def _poll(self) -> None:
        await self.wanted.wait()
        while True:
            await _until(self.notified, POLL_SECONDS)
            self.notified.clear()
            try:
                await self._wake_those_behind()
            except Exception as error:  # As during a restore. If this task ended, every stream would go deaf.
                logger.warning("Alarms could not be polled: %s", type(error).__name__)

    async def _wake_those_behind(self) -> None:
        if organization_ids := list({listener.organization_id for listener in self.listeners}):
            last = dict(await self._in_django(positions, organization_ids))
            for listener, wake in self.listeners.items():
                if last.get(listener.organization_id, 0) != listener.seq:
                    wake.set()

    async def _listen(self) -> None:
        await self.wanted.wait()
        address: dict[str, Any] = connection.get_connection_params()
        del address["cursor_factory"]  # Django's is not asynchronous.
        while True:
            with suppress(psycopg.Error):
                async with await psycopg.AsyncConnection.connect(**address, autocommit=True) as database:
                    await database.execute(f"LISTEN {CHANNEL}")
                    async for _ in database.notifies():
                        self.notified.set()
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _in_django[T](self, work: Callable[..., T], *arguments: Any) -> T:
        return await gate.on_thread(self.thread, work, *arguments)


async def _until(happening: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await happening.wait()
