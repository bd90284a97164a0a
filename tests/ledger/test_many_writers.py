import multiprocessing

from django.db import connections

from memories.models import Memory, Shelf

PROCESSES, EACH = 8, 50


def test_8_processes_writing_at_once_leave_one_chain_that_verifies(committed_world):
    world, forks = committed_world, multiprocessing.get_context("fork")
    world.writer.call("init")
    start = forks.Barrier(PROCESSES, timeout=60)

    def write(process):
        start.wait()
        for number in range(EACH):
            world.writer.save(
                f"Bay {number} of hall {process} is full.", domain=("north", "south")[number % 2]
            )

    connections.close_all()  # Or the forks would share one.
    writers = [forks.Process(target=write, args=[process]) for process in range(PROCESSES)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()

    assert [writer.exitcode for writer in writers] == [0] * PROCESSES
    world.verify_chain()
    saved = list(world.entries.filter(event="memory.saved").values_list("seq", "subject"))
    versions = Memory.history.filter(organization=world.organization).values_list("ledger_seq", "mid")
    assert len(saved) == PROCESSES * EACH
    assert sorted(versions) == saved
    assert [shelf.passage_count for shelf in Shelf.objects.filter(organization_id=world.organization.pk)] == [
        200
    ] * 2
