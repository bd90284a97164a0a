"""Prometheus metrics. No label names an organization, a user or a domain.

A web process counts its own requests. What workers do is read from the database, so any web process tells it.
"""

from collections.abc import Iterator
from datetime import timedelta
from functools import cache

from django.db import Error
from django.db.models import Min
from django.utils import timezone
from django_q.models import Failure, OrmQ, Schedule
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ledger import followers
from ledger.models import Cursor, Ledger

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

disable_created_metrics()  # type: ignore[no-untyped-call]
REGISTRY = CollectorRegistry()
_requests = Counter(
    "cerebro_requests",
    "Requests that this process answered.",
    ["interface", "verb", "status"],
    registry=REGISTRY,
)
_seconds = Histogram(
    "cerebro_request_seconds",
    "How long they took.",
    ["interface", "verb"],
    buckets=BUCKETS,
    registry=REGISTRY,
)


def count(interface: str, verb: str, status: int, seconds: float) -> None:
    requests, durations = _series(interface, verb, status)
    requests.inc()
    durations.observe(seconds)


@cache
def _series(interface: str, verb: str, status: int) -> tuple[Counter, Histogram]:
    return _requests.labels(interface, verb, status), _seconds.labels(interface, verb)


class _Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            gauges = [*_stores(), *_tasks()]
        except Error:
            gauges = []
        yield _gauge("database_up", "Whether this process reached the database.", bool(gauges))
        yield from gauges


def _stores() -> Iterator[Metric]:
    ledgers = list(Ledger.objects.all())
    at = {cursor.pk: cursor.seq for cursor in Cursor.objects.all()}
    states = {state: sum(each.state == state for each in ledgers) for state in Ledger.State.values}
    behind = {
        name: sum(max(each.seq - at.get((each.pk, name), 0), 0) for each in ledgers)
        for name in followers.names()
    }
    yield _gauge("ledger_entries", "Changes on record.", sum(each.seq for each in ledgers))
    yield _gauges("stores", "Organizations, by the state of their store.", "state", states)
    yield _gauges("backlog_entries", "Changes that a follower has yet to deal with.", "follower", behind)


def _tasks() -> Iterator[Metric]:
    now = timezone.now()
    due = Schedule.objects.aggregate(first=Min("next_run"))["first"] or now
    failed = Failure.objects.filter(stopped__gt=now - timedelta(hours=1))
    yield _gauge(
        "tasks_waiting", "Tasks that no worker has taken.", OrmQ.objects.filter(lock__lte=now).count()
    )
    yield _gauge("tasks_failed_last_hour", "Tasks that raised an error.", failed.count())
    late = max((now - due).total_seconds(), 0)
    yield _gauge(
        "schedule_late_seconds", "How long a scheduled task has been due. Grows with no worker.", late
    )


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"cerebro_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    family = GaugeMetricFamily(f"cerebro_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


REGISTRY.register(_Installation())
ProcessCollector(registry=REGISTRY)
