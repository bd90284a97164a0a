"""Which tasks the worker runs, and when. The settings decide that, and no row of the database can.

django-q2 signs what it queues with the secret key, but it also signs whatever a schedule's row names, and it
trusts its table of results.
"""

from typing import Any

from django.conf import settings
from django.db.models.signals import post_save
from django.utils.module_loading import import_string
from django_q.models import Schedule, Task
from django_q.signals import call_hook, pre_enqueue

from ledger.locks import holding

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


def sync(**_: Any) -> None:
    """Make django-q2's schedules those of the settings. Its schedulers lock a row to queue each run once."""
    Schedule.objects.exclude(name__in=settings.SCHEDULES).delete()
    for task, minutes in settings.SCHEDULES.items():
        # It may go on until its next run is due: checking a large store takes longer than other tasks get.
        seconds = max(minutes * 60, settings.Q_CLUSTER["timeout"])
        call = {"func": _RUN_ALONE, "args": repr(task), "kwargs": repr({"timeout": seconds}), "hook": None}
        times = {"schedule_type": Schedule.MINUTES, "minutes": minutes, "repeats": -1}
        Schedule.objects.update_or_create(name=task, defaults=call | times)


def run_alone(task: str) -> None:
    """Skip a run that would overlap the one before it, on any machine: both would send the same e-mail."""
    with holding(task, wait=False) as is_alone:
        if is_alone:
            import_string(task)()
