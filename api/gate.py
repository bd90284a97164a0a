"""What every request passes, over REST or MCP: its token, its rate limit, and one shape for errors."""

import logging
import threading
import time
from collections import Counter

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from cerebro.errors import RateLimited, Refusal, Unavailable
from domains.actors import Actor, authenticate
from ledger.events import Channel

logger = logging.getLogger(__name__)


class _Minute:
    """The requests of each token in this minute, in this process. Counting in the database is slower."""

    def __init__(self) -> None:
        self.number = 0
        self.counts: Counter[str] = Counter()
        self.lock = threading.Lock()

    def count(self, token_id: str) -> None:
        number, second = divmod(int(time.time()), 60)
        with self.lock:
            if number != self.number:
                self.number, self.counts = number, Counter()
            self.counts[token_id] += 1
            made = self.counts[token_id]
        if 0 < settings.RATE_LIMIT < made:
            raise RateLimited(settings.RATE_LIMIT, 60 - second)


_minute = _Minute()


def admit(authorization: str, channel: Channel) -> Actor:
    # The token's query is the connection's health check, which saves every request a round trip.
    connection.health_check_done = True
    try:
        actor = authenticate(authorization, channel)
    except OperationalError:
        connection.close()
        actor = authenticate(authorization, channel)
    _minute.count(actor.credential_id)
    return actor


def refusal_for(error: Exception) -> Refusal:
    """What to tell the caller. Anything but a refusal or a passing database fault is a bug, and is raised."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("A request failed in the database: %s", type(error.__cause__).__name__)
        return Unavailable("The database is busy or unavailable. Send the request again.")
    raise error
