"""Which tasks the worker runs, and when. The settings decide that, and no row of the database can.

django-q2 signs what it queues with the secret key, but it also signs whatever a schedule's row names, and it
trusts its table of results.
"""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_save
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.models import Schedule, Task
from django_q.signals import call_hook, pre_enqueue

from ledger.locks import holding

FAILURES_KEPT = timedelta(days=7)

_RUN_ALONE = f"{__name__}.run_alone"
# Of a package's other keys, `hook` and `chain` name more functions, and `sync` runs it in the scheduler.
_PLAIN_KEYS = {
    "id",
    "name",
    "func",
    "args",
    "kwargs",
    "started",
    "ack_failure",
    "timeout",
    "group",
    "cluster",
}


def distrust_rows() -> None:
    pre_enqueue.connect(_vet)
    post_save.disconnect(call_hook, Task)
    for name in ("args", "kwargs", "result"):  # Reading these would unpickle them.
        Task._meta.get_field(name).to_python = lambda stored: stored


def _vet(task: dict[str, Any], **_: Any) -> None:
    """Before it is signed. An error here would hold up every schedule, so the task fails in its turn."""
    is_scheduled = task["func"] == _RUN_ALONE and task["args"] in [(name,) for name in settings.SCHEDULES]
    if not ((is_scheduled or task["func"] in settings.QUEUED_TASKS) and task.keys() <= _PLAIN_KEYS):
        for key in task.keys() - {"id", "name", "started"}:
            del task[key]
        task.update(func=f"{__name__}.refuse", args=(), kwargs={}, ack_failure=True)


def refuse() -> None:
    raise PermissionError("The settings name no such task.")


@transaction.atomic
def sync(**_: Any) -> None:
    """Make django-q2's schedules those of the settings. Its schedulers lock a row to queue each run once.

    Of an old row only the time is kept, and only if a clock that was wrong has not put it too far off.
    """
    now, due = timezone.now(), dict(Schedule.objects.select_for_update().values_list("name", "next_run"))
    Schedule.objects.all().delete()
    Schedule.objects.bulk_create(
        Schedule(
            name=task,
            func=_RUN_ALONE,
            args=repr(task),
            # It may go on until it is next due: checking a large store takes longer than other tasks get.
            kwargs=repr({"timeout": max(minutes * 60, settings.Q_CLUSTER["timeout"])}),
            schedule_type=Schedule.MINUTES,
            minutes=minutes,
            next_run=min(due.get(task) or now, now + timedelta(minutes=minutes)),
        )
        for task, minutes in settings.SCHEDULES.items()
    )


def prune_failures() -> None:
    """django-q2 keeps a row for each task that failed, and prunes only those that succeeded."""
    Task.objects.filter(stopped__lt=timezone.now() - FAILURES_KEPT).delete()


def run_alone(task: str) -> None:
    """Skip a run that would overlap the one before it, on any machine: both would send the same e-mail."""
    with holding(task, wait=False) as is_alone:
        if is_alone:
            import_string(task)()
