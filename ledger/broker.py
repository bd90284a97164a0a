import time
from typing import Any

from django.db.models import Sum
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.tasks import async_task

from ledger import followers, sql
from ledger.models import Cursor

# How long a queued task gets to move its cursor before another is queued.
PATIENCE_SECONDS = 3
# Under a stream of writes, followers take them in batches this far apart, and leave time for requests.
SECONDS_BETWEEN_ROUNDS = 0.5

# Asked several times a second, so an idle worker costs one prepared statement and no more.
_ANY_WORK = """
    SELECT EXISTS (SELECT FROM django_q_ormq) OR EXISTS (
        SELECT FROM ledger_ledger AS ledger CROSS JOIN unnest(%s::text[]) AS name
        LEFT JOIN ledger_cursor AS at ON (at.organization_id, at.follower) = (ledger.organization_id, name)
        WHERE ledger.seq > coalesce(at.seq, 0)
    )
"""


class LedgerBroker(ORM):  # type: ignore[misc]
    """django-q2's database queue, which also queues a task for each follower that has fallen behind.

    So a write queues nothing itself, and no crash can come between a change and the work that it needs.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.queued_at: dict[tuple[str, str, int, int], float] = {}
        self.next_round = 0.0

    def dequeue(self) -> Any:
        if not sql.run(_ANY_WORK, [followers.names()])[0][0]:
            return time.sleep(Conf.POLL)
        if not self.queue_size():
            time.sleep(max(self.next_round - time.monotonic(), 0))
            self._queue_followers()
        return super().dequeue()

    def _queue_followers(self) -> None:
        now = time.monotonic()
        self.queued_at = {key: at for key, at in self.queued_at.items() if now - at < PATIENCE_SECONDS}
        followers.create_cursors()
        lagging = followers.lagging()
        # One follower may be waiting for another, so it is tried again as soon as any has moved.
        progress = Cursor.objects.aggregate(total=Sum("seq"))["total"] if lagging else 0
        for position in ((*cursor, progress) for cursor in lagging):
            if position not in self.queued_at:
                self.queued_at[position], self.next_round = now, now + SECONDS_BETWEEN_ROUNDS
                async_task("ledger.followers.catch_up", *position[:2], broker=self)
