import os
import signal
from contextlib import suppress

import pytest

from tests.runtime.installation import family_of, wait_for_the_end_of, wait_until


def test_a_killed_worker_takes_its_forks_along_and_the_next_catches_up(cerebro):
    wait_until(lambda: len(family_of(cerebro.child("worker"))) > 2)
    worker = cerebro.child("worker")
    family = family_of(worker)
    pets = cerebro.memory("Pets", "Employees may bring their dogs to the office.")

    cerebro.up.send_signal(signal.SIGSTOP)  # So that it starts no other worker meanwhile.
    try:
        os.kill(worker, signal.SIGKILL)
        wait_for_the_end_of(family)
        saved = cerebro.request("save", pets)
        assert cerebro.request("status")["backlog"] > 0
    finally:
        cerebro.up.send_signal(signal.SIGCONT)

    cerebro.wait_for_worker()
    # No word in common, so only its embedding can find it.
    found = cerebro.request("load", {"query": "Are puppies allowed at work?"})["memories"]
    assert found[0]["mid"] == saved["mid"]


def test_the_worker_goes_on_after_its_idle_forks_were_killed(cerebro):
    cerebro.wait_for_worker()
    worker = cerebro.child("worker")

    for fork in family_of(worker) - {worker}:
        with suppress(ProcessLookupError):
            os.kill(fork, signal.SIGKILL)

    cerebro.request("save", cerebro.memory("Forks", "Saved after the worker's forks were killed."))
    cerebro.wait_for_worker()


@pytest.mark.parametrize("name", ["web", "postgres"])
def test_a_killed_server_is_started_again(cerebro, name):
    victim = cerebro.child(name)

    os.kill(victim, signal.SIGKILL)

    wait_until(lambda: cerebro.child(name) not in (None, victim))
    wait_until(lambda: cerebro.psql("SELECT 1").returncode == 0)
    # Each of the web server's threads has a connection of its own to replace.
    wait_until(lambda: all(cerebro.answers() for _ in range(20)))
    assert cerebro.request("save", cerebro.memory(name, f"Saved after the {name} process was killed."))["mid"]
