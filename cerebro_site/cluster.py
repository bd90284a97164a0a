"""django-q2's processes: a guard, and its forks that fetch, run and acknowledge tasks."""

import logging
import os
import re
import signal
import uuid
from multiprocessing import Event
from multiprocessing.process import BaseProcess
from typing import Any

from django.db import Error
from django_q.cluster import Sentinel
from django_q.monitor import monitor
from django_q.signals import post_execute_in_worker

logger = logging.getLogger(__name__)

_FRAME = r'  File ".+", line \d+, in \S+'
# A traceback's frames, and the name of the exception that follows the last one's lines of code.
_WITHOUT_MESSAGES = re.compile(rf"^({_FRAME})\n(?:    .*\n)*([\w.]*)", re.MULTILINE)


class Guard(Sentinel):  # type: ignore[misc]
    def spawn_monitor(self) -> Any:
        return self.spawn_process(self._monitor)

    def _monitor(self) -> None:
        try:
            monitor(self.result_queue, self.broker)
        except Error:  # Uncaught, it would put a bare traceback among the log's lines.
            logger.exception("A finished task could not be taken off the queue, and will be given out again.")

    def reincarnate(self, process: BaseProcess) -> None:
        if process.exitcode and process.exitcode < 0:
            # A fork waits for work with its queue's lock held. Killed, it blocks the rest for good.
            logger.error("A fork of the worker was killed (%s), so all are started afresh.", process.exitcode)
            os._exit(1)  # The supervisor does that. An orderly end would wait on the same queues.
        super().reincarnate(process)


def run() -> None:
    """Work until SIGTERM, and then finish the tasks in hand."""
    post_execute_in_worker.connect(forget_messages)
    guard = Guard(Event(), Event(), uuid.uuid4(), start=False)
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    guard.spawn_cluster()
    try:
        guard.guard()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        guard.stop()


def forget_messages(task: dict[str, Any], **_: Any) -> None:
    """A failure is logged and stored. Its message may quote a memory, where no erasure would reach it."""
    if not task["success"]:
        task["result"] = "\n".join(filter(None, sum(_WITHOUT_MESSAGES.findall(task["result"]), ())))
