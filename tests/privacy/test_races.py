"""An erasure and the worker, each on a connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

from django.db import connection

from governance.actions import purge
from ledger import sql
from ledger.tenancy import tenant
from memories.search import index
from tests.alarms.helpers import sound
from tests.privacy.helpers import approved


def meanwhile(world, monkeypatch, module, step, statement, *params):
    """The rows that another connection gets each time that `step` is about to be taken."""
    seen, real = [], getattr(module, step)

    def look():
        with tenant(world.organization.pk):
            seen.extend(sql.run(statement, params))
        connection.close()

    def paused(*arguments):
        with ThreadPoolExecutor() as pool:
            pool.submit(look).result()
        return real(*arguments)

    monkeypatch.setattr(module, step, paused)
    return seen


def test_an_erasure_has_all_its_passages_before_it_takes_any_shelf_by_shelf(committed_world, monkeypatch):
    world = committed_world
    mid = world.writer.save("Depot is in Lyon")
    free = (
        "SELECT count(*) FROM (SELECT FROM memories_passage WHERE memory_id = %s FOR SHARE SKIP LOCKED) AS p"
    )
    seen = meanwhile(world, monkeypatch, index, "remove_ahead", free, mid)
    approved(world, domain="north")
    assert seen == [(0,)]


def test_no_arc_is_begun_for_an_alarm_while_its_domain_is_erased(committed_world, monkeypatch):
    world = committed_world
    world.writer.save("Depot is in Lyon")
    turn = crc32(sound(world.steward, domain="north")["id"].encode())
    seen = meanwhile(world, monkeypatch, purge, "lock", "SELECT pg_try_advisory_xact_lock(%s::bigint)", turn)
    approved(world, domain="north")
    assert seen == [(False,)]
