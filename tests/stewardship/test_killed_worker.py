import os
import subprocess
import sys

from django.db import connection, transaction

from domains.models import Domain
from governance.stewardship import progress
from ledger.models import Ledger
from tests.runtime.installation import wait_until
from tests.stewardship.helpers import confirm, split, where, work

WORKER = """
import sys, django
django.setup()
from ledger.followers import catch_up
catch_up("reorganizations", sys.argv[1])
"""


def test_a_killed_worker_changes_nothing_and_the_next_does_it_all(committed_world):
    world = committed_world
    mids = [world.writer.save(f"Parcel {number} is insured.") for number in range(20)]
    work(world)
    order = confirm(world.steward, split(world.steward, world.north, mids))
    seq = world.ledger.seq

    def moved():
        connection.cursor().execute("SELECT pg_stat_clear_snapshot()")
        return progress.read(order)

    with transaction.atomic():
        # Holding the ledger stops the worker when it has moved every memory, just short of its commit.
        Ledger.objects.select_for_update().get(pk=world.organization.pk)
        environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
        with subprocess.Popen(
            [sys.executable, "-c", WORKER, world.organization.pk], env=environment
        ) as worker:
            try:
                wait_until(lambda: moved() == len(mids))
            finally:
                worker.kill()
    wait_until(lambda: moved() is None)

    assert (set(where(*mids)), world.ledger.seq) == ({"north"}, seq)
    assert not Domain.objects.filter(organization=world.organization, slug="east").exists()
    assert set(world.writer.mids(query="parcel", limit=50)) == set(mids)

    work(world)
    assert set(where(*mids)) == {"east"}
    assert set(world.steward.mids(query="parcel", domain="east", limit=50)) == set(mids)
    world.verify_chain()
