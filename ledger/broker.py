import time
from typing import Any

from django.db.models import Sum
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.tasks import async_task

from ledger import followers, sql
from ledger.models import Cursor

# How long queued tasks get to move a cursor before they are queued again.
PATIENCE_SECONDS = 3
# Under a stream of writes, followers take them in batches this far apart, and leave time for requests.
SECONDS_BETWEEN_ROUNDS = 0.5


class LedgerBroker(ORM):  # type: ignore[misc]
    """django-q2's database queue, which also queues a task for each ledger whose followers are behind.

    So a write queues nothing itself, and no crash can come between a change and the work that it needs.
    """

    last_round: object = None
    last_round_at = 0.0

    def dequeue(self) -> Any:
        # Asked several times a second, so an idle worker is spared the ORM.
        if not (followers.lagging() or sql.run("SELECT true FROM django_q_ormq LIMIT 1")):
            return time.sleep(Conf.POLL)
        if not self.queue_size():
            time.sleep(max(self.last_round_at + SECONDS_BETWEEN_ROUNDS - time.monotonic(), 0))
            self._queue_followers()
        return super().dequeue()

    def _queue_followers(self) -> None:
        if not (lagging := followers.lagging()):
            return
        if any(seq == 0 for *_, seq in lagging):
            followers.create_cursors()
        # One follower may be waiting for another, so it is tried again as soon as any has moved.
        this_round = (set(lagging), Cursor.objects.aggregate(Sum("seq")))
        if this_round != self.last_round or time.monotonic() - self.last_round_at > PATIENCE_SECONDS:
            self.last_round, self.last_round_at = this_round, time.monotonic()
            # One task for them all, since passing a task on costs more than most followers' work.
            for organization_id in dict.fromkeys(pk for _, pk, _ in lagging):
                names = [name for name, pk, _ in lagging if pk == organization_id]
                async_task("ledger.followers.take_turns", names, organization_id, broker=self)
