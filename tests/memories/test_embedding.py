import os
import subprocess
import sys
from pathlib import Path

from django.db import connection, transaction

from ledger import followers
from memories.models import Embedding, Passage, Space
from tests.api.helpers import cited
from tests.cast import draft
from tests.memories.worker import embed
from tests.runtime.installation import wait_until


def waits_for_us():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return bool(cursor.fetchall())


def test_embedding_survives_a_killed_worker(committed_world):
    world = committed_world
    world.writer.call("memories/batch", memories=[draft(f"Bay {number} is full.") for number in range(20)])
    mid = world.writer.save("Refunds need the approval of the finance team.")
    followers.create_cursors()
    with transaction.atomic():
        # This stops the worker at the last vector, when it has stored the first ones.
        Passage.objects.select_for_update().get(memory=mid)
        command = [sys.executable, "-m", "tests.memories.worker", world.organization.pk]
        variables = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
        with subprocess.Popen(command, cwd=Path(__file__).parents[2], env=variables) as worker:
            try:
                wait_until(waits_for_us)
            finally:
                worker.kill()

    wait_until(lambda: ("embedding", world.organization.pk, 0) in followers.lagging())
    assert world.writer.mids(query="money back") == []
    embed(world)
    assert Embedding.objects.filter(organization_id=world.organization.pk).count() == 21
    assert world.writer.mids(query="money back")[0] == mid


def test_without_a_model_keywords_work_replies_say_so_and_vectors_follow_later(world):
    space = Space.objects.filter(pk=Space.objects.get(active=True).pk)
    space.update(active=False)
    mid = world.writer.save("Refunds need the approval of the finance team.")
    embed(world)
    assert world.writer.get("status").json()["backlog"] > 0
    assert world.reader.mids(query="refund") == [mid]
    assert cited(world.reader, "Who approves refunds?") == {mid}
    assert all(world.reader.call(verb, query="refund")["degraded"] for verb in ("load", "search"))

    space.update(active=True)
    embed(world)
    assert world.reader.mids(query="money back") == [mid]
    assert not any(world.reader.call(verb, query="refund")["degraded"] for verb in ("load", "search"))
