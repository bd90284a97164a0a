"""Requests that arrive at once, each on a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from tests.cast import draft


def at_once(world, verb, payloads):
    """The statuses, sorted, of requests that different members send at the same moment."""
    members = [world.add(f"racer{n}", agent=True, north="read_write") for n in range(len(payloads))]
    start = Barrier(len(payloads), timeout=60)

    def send(member, payload):
        try:
            member.call("init")
            start.wait()
            return member.post(verb, **payload).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(payloads)) as threads:
        statuses = sorted(threads.map(send, members, payloads))
    world.verify_chain()
    return statuses


def test_of_racing_replacements_one_wins_and_the_others_are_told(committed_world):
    world = committed_world
    old = world.writer.save("Refund window is 14 days")
    payloads = [draft(f"Refund window is {days} days", supersedes=old) for days in range(20, 24)]
    assert at_once(world, "save", payloads) == [201, 409, 409, 409]
    assert world.writer.mids() == [world.writer.memory(old)["superseded_by"]]


def test_racing_copies_are_one_memory(committed_world):
    assert at_once(committed_world, "save", [draft("The depot is in Lyon.")] * 4) == [200, 200, 200, 201]


def test_of_racing_conditional_edits_one_wins(committed_world):
    memory = committed_world.writer.memory(committed_world.writer.save("The depot is in Lyon."))
    condition = {"mid": memory["mid"], "if_content_hash": memory["content_hash"]}
    payloads = [{"content": f"It is in bay {number}.", **condition} for number in range(4)]
    assert at_once(committed_world, "update", payloads) == [200, 409, 409, 409]


def test_racing_parents_close_no_cycle(committed_world):
    one, two = (committed_world.writer.save(f"Bay {number} is full.") for number in range(2))
    payloads = [{"mid": one, "parent_mid": two}, {"mid": two, "parent_mid": one}]
    assert at_once(committed_world, "update", payloads) == [200, 400]


def test_batches_in_opposite_orders_do_not_deadlock(committed_world):
    drafts = [draft(f"Bay {number} is full.") for number in range(20)]
    assert at_once(committed_world, "memories/batch", [{"memories": drafts}, {"memories": drafts[::-1]}]) == [
        200,
        200,
    ]
    assert len(committed_world.writer.mids(mode="list")) == 20


def test_racing_domains_of_one_name_are_one(committed_world):
    payload = {"action": "create_domain", "domain_slug": "hr", "domain_name": "HR"}
    assert at_once(committed_world, "config", [payload] * 3) == [200, 409, 409]
