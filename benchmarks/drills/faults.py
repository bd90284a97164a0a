"""SIGKILL and a full disk, under clients that write and read."""

import errno
import os
import random
import subprocess
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.drills.audit import audit
from benchmarks.drills.clients import (
    DISCONNECTED,
    UNAVAILABLE,
    Client,
    at_work,
    outcomes_of,
    require_no_failure,
)
from benchmarks.drills.target import Target, wait_until
from benchmarks.report import Table, progress

CLIENTS = 16
EXCUSED = {UNAVAILABLE, DISCONNECTED}
DISK_SIZE, SECONDS_FULL = "768m", 10

type Victims = Callable[[Target], list[psutil.Process]]

IN_TURN: dict[str, Victims] = {
    "web": lambda target: [target.child("web")],
    "worker": lambda target: [target.child("worker")],
    "PostgreSQL": lambda target: [target.postgres()],
}
ONCE: dict[str, Victims] = {
    "the worker's forks": lambda target: target.child("worker").children(),
    "one connection's process": lambda target: target.backends()[:1],
    "up": lambda target: [psutil.Process(target.up.pid)],
    "everything at once": lambda target: [
        process
        for parent in (psutil.Process(target.up.pid), target.postgres())
        for process in (parent, *parent.children(recursive=True))
    ],
}


def kills(given: Namespace) -> Iterator[Table]:
    rounds = [*islice(cycle(IN_TURN.items()), given.rounds), *ONCE.items()]
    recoveries, pauses = defaultdict(list), random.Random(0)
    with Target(given.work, "kills").running() as target:
        with at_work(target, CLIENTS, _turn) as clients:
            _recovery(target, clients)
            for name, victims in rounds:
                time.sleep(pauses.uniform(0.5, 2))
                progress(f"Killing {name}")
                recoveries[name].append(_recovery(target, clients, victims(target)))
        columns = [
            "Killed",
            "Times",
            "Writing again, median s",
            "Longest",
            "Working again, median s",
            "Longest",
        ]
        table = Table("Recovery", columns)
        for name, seconds in recoveries.items():
            figures = (f"{of(each):.1f}" for each in zip(*seconds, strict=True) for of in (median, max))
            table.add(name, str(len(seconds)), *figures)
        yield table
        yield audit(f"{len(rounds)} rounds of SIGKILL", target, clients, EXCUSED)


def full_disk(given: Namespace) -> Iterator[Table]:
    with _small_disk(given.work) as disk, Target(given.work, "disk", disk).running() as target:
        with at_work(target, CLIENTS, _turn) as clients:
            _recovery(target, clients)
            with _filled(disk):
                progress("The disk is full")
                wait_until(lambda: outcomes_of(clients)[UNAVAILABLE], "a write to be refused")
                time.sleep(SECONDS_FULL)
                progress("Killing web and PostgreSQL, which must start again while it is")
                # PostgreSQL may have ended by itself.
                for victims in (IN_TURN["web"], IN_TURN["PostgreSQL"]):
                    with suppress(FileNotFoundError, IndexError, psutil.NoSuchProcess):
                        _kill(victims(target))
                time.sleep(SECONDS_FULL)
            writing, working = _recovery(target, clients)
        table = audit("A full disk", target, clients, EXCUSED)
        table.add("Seconds from room to writing again", f"{writing:.1f}")
        table.add("To working again", f"{working:.1f}")
        yield table


def _turn(client: Client) -> None:
    promise = client.save()
    client.ask()
    client.update(promise)
    client.update(client.random.choice(client.promises))
    client.read_back(client.random.choice(client.promises))


def _kill(victims: list[psutil.Process]) -> None:
    for process in victims:
        with suppress(psutil.NoSuchProcess):
            process.kill()  # psutil makes sure that the id has not passed to another process.


def _recovery(
    target: Target, clients: list[Client], victims: list[psutil.Process] | None = None
) -> tuple[float, float]:
    """Seconds until every client has had a new write acknowledged, and until the worker has got further."""
    _kill(victims or [])
    started = time.monotonic()
    if target.up.pid in [process.pid for process in victims or []]:
        target.up.wait()
        target.start()

    def all_have_written() -> bool:
        target.require_up()
        require_no_failure(clients)
        return all(client.last_write_sent_at > started for client in clients)

    wait_until(all_have_written, "every client to write again")
    writing, before = time.monotonic() - started, target.followed()
    wait_until(lambda: target.followed() > before, "the worker to work again")
    return writing, time.monotonic() - started


@contextmanager
def _small_disk(work: Path) -> Iterator[Path]:
    if os.geteuid():
        raise SystemExit("The drill `disk` mounts a small tmpfs to fill, which needs root.")
    with TemporaryDirectory(prefix="disk-", dir=work) as folder:
        subprocess.run(
            ["mount", "-t", "tmpfs", "-o", f"size={DISK_SIZE},mode=755", "drill", folder], check=True
        )
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    ballast = disk / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
    try:
        yield
    finally:
        ballast.unlink()
