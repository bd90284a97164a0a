"""What every request passes, over REST or MCP: its token, its rate limit, and one shape for errors."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Executor
from contextvars import copy_context
from typing import Any

from django.db import InterfaceError, OperationalError, close_old_connections, connection

from api import rates
from cerebro.errors import Refusal, Unavailable
from domains.actors import Actor, authenticate
from ledger.events import Channel

logger = logging.getLogger(__name__)


def admit(authorization: str, channel: Channel) -> Actor:
    # The token's query is the connection's health check, which saves every request a round trip.
    connection.health_check_done = True
    try:
        actor = authenticate(authorization, channel)
    except OperationalError:
        connection.close()
        actor = authenticate(authorization, channel)
    rates.limiter.count(actor.credential_id, authorization)
    return actor


def refusal_for(error: Exception) -> Refusal:
    """What to tell the caller. Anything but a refusal or a passing database fault is a bug, and is raised."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("A request failed in the database: %s", type(error.__cause__).__name__)
        return Unavailable("The database is busy or unavailable. Send the request again.")
    raise error


async def on_thread[T](threads: Executor, work: Callable[..., T], *arguments: Any) -> T:
    """Use Django from the ASGI front, as a request would."""

    def as_a_request() -> T:
        close_old_connections()
        try:
            return work(*arguments)
        except Exception as error:
            raise refusal_for(error) from None

    return await asyncio.get_running_loop().run_in_executor(threads, copy_context().run, as_a_request)
