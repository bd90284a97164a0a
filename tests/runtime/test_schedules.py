import pickle
import traceback
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.utils import timezone
from django_q.models import OrmQ, Schedule, Task
from django_q.monitor import save_task
from django_q.scheduler import scheduler

from cerebro_site.cluster import forget_messages
from cerebro_site.schedules import prune_failures, run_alone, sync
from domains.models import CacheEntry
from ledger import sql

WORKERS = 4


def test_schedulers_that_wake_together_queue_each_task_once(committed_world):
    Schedule.objects.update(next_run=timezone.now())
    queued = OrmQ.objects.exclude(pk__in=list(OrmQ.objects.values_list("pk", flat=True)))
    together = Barrier(WORKERS)

    def wake(_):
        connection.ensure_connection()
        together.wait()
        scheduler()
        connection.close()

    with ThreadPoolExecutor(WORKERS) as threads:
        list(threads.map(wake, range(WORKERS)))

    tasks = [row.task for row in queued]
    queued.delete()
    assert sorted(task["args"] for task in tasks) == [(name,) for name in sorted(settings.SCHEDULES)]
    assert all(task["timeout"] >= settings.SCHEDULES[task["args"][0]] * 60 for task in tasks)
    assert not any(task["kwargs"] for task in tasks)


def test_a_run_is_skipped_while_the_last_goes_on_but_not_after_it_failed(committed_world, monkeypatch):
    task, runs = "memories.tasks.derive", []

    def overlapped():
        runs.append(task)
        run_alone(task)
        raise ZeroDivisionError

    monkeypatch.setattr(task, overlapped)
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            run_alone(task)
    assert runs == [task, task]


def test_a_failed_task_keeps_where_it_failed_and_not_what_it_said():
    try:
        float("".join(["zintro", "vak"]))
    except ValueError as error:
        task = {"success": False, "result": f"{error} : {traceback.format_exc()}"}

    forget_messages(task)

    frame, kind = task["result"].splitlines()
    assert __file__ in frame
    assert kind == "ValueError"


def test_a_failure_is_kept_for_a_week(db):
    ends = {str(days): timezone.now() - timedelta(days) for days in (6, 8)}
    Task.objects.bulk_create(Task(id=pk, started=at, stopped=at, success=False) for pk, at in ends.items())
    prune_failures()
    assert list(Task.objects.filter(pk__in=ends).values_list("pk", flat=True)) == ["6"]


def test_a_start_undoes_whatever_would_keep_a_schedule_from_running(db):
    daily, soon = "governance.tasks.mail.send_digests", timezone.now() + timedelta(hours=3)
    Schedule.objects.update(cluster="elsewhere", next_run=timezone.now() + timedelta(days=365))
    Schedule.objects.filter(name=daily).update(next_run=soon)
    Schedule.objects.bulk_create([Schedule(name="memories.tasks.derive")])

    sync()

    due = Schedule.objects.filter(cluster=None, next_run__lte=timezone.now() + timedelta(days=1))
    assert sorted(due.values_list("name", flat=True)) == sorted(settings.SCHEDULES)
    assert due.get(name=daily).next_run == soon


CALLS = []


def note_call(*_):
    CALLS.append(1)


class Noting:
    def __reduce__(self):
        return note_call, ()


NOTE_CALL, PICKLE = f"{__name__}.note_call", b64encode(pickle.dumps(Noting())).decode()
ALLOWED = {"func": "cerebro_site.schedules.run_alone", "args": "'memories.tasks.derive'"}


@pytest.mark.parametrize(
    "row",
    [
        {"func": NOTE_CALL},
        ALLOWED | {"args": repr(NOTE_CALL)},
        ALLOWED | {"hook": NOTE_CALL},
        ALLOWED | {"kwargs": repr({"q_options": {"chain": [NOTE_CALL]}})},
        ALLOWED | {"kwargs": "sync=True"},
    ],
)
def test_a_schedule_that_the_settings_lack_fails_and_holds_up_no_other(db, monkeypatch, row):
    monkeypatch.setattr("django_q.scheduler.close_old_django_connections", lambda: None)
    Schedule.objects.all().delete()
    OrmQ.objects.all().delete()
    Schedule.objects.bulk_create([Schedule(**row), Schedule(**ALLOWED)])

    scheduler()

    tasks = [queued.task for queued in OrmQ.objects.all()]
    assert sorted(task["func"].split(".")[-1] for task in tasks) == ["refuse", "run_alone"]
    assert NOTE_CALL not in repr(tasks)


def test_a_stored_result_is_neither_unpickled_nor_asked_for_its_hook(db):
    ended = {"id": "1", "name": "a", "success": False, "started": timezone.now(), "stopped": timezone.now()}
    Task.objects.bulk_create([Task(**ended, hook=NOTE_CALL)])
    sql.run("UPDATE django_q_task SET args = %(it)s, kwargs = %(it)s, result = %(it)s", {"it": PICKLE})

    save_task(ended | {"result": "", "sync": True}, None)

    assert Task.objects.get(pk="1").attempt_count == 1
    assert CALLS == []


def test_the_shared_cache_holds_only_data(db):
    assert [cache.add("code", "first", 60), cache.add("code", "second", 60)] == [True, False]
    CacheEntry.objects.update(value=PICKLE)
    assert (cache.get("code"), CALLS) == (PICKLE, [])

    CacheEntry.objects.update(expires=timezone.now())
    assert (cache.get("code"), cache.add("code", "third", 60)) == (None, True)
