import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from memories import digests
from tests.cast import draft
from tests.privacy.helpers import erase

pytestmark = pytest.mark.usefixtures("noon")


def digest(member, **options):
    return member.call("load", mode="digest", **options)["digest"]


def test_each_line_is_traceable_to_the_ledger(world):
    old = world.writer.save("Refunds take 14 days.", title="Old window")
    new = world.writer.save("Refunds take 30 days.", title="New\nwindow", supersedes=old)
    world.writer.save("The depot is in Porto.", domain="south")
    found = digest(world.writer, domain="north")
    today = timezone.localdate()
    assert [line["text"] for line in found["lines"]] == [
        f"{today}, north. Superseded: “Old window”.",
        f"{today}, north. Saved: “New window”, “Old window” (now superseded).",
    ]
    entries = [[world.entries.get(seq=seq) for seq in line["ledger_seqs"]] for line in found["lines"]]
    assert [[(entry.event, entry.subject) for entry in line] for line in entries] == [
        [("memory.superseded", old)],
        [("memory.saved", new), ("memory.saved", old)],
    ]
    assert ([line["mids"] for line in found["lines"]], found["truncated"]) == ([[old], [new, old]], False)


def test_it_rolls_on_and_keeps_to_its_budget(world, monkeypatch):
    saves = [draft(f"Shelf {number} holds spare parts.") for number in range(8)]
    mid = world.writer.call("memories/batch", memories=saves)["results"][0]["mid"]
    with time_machine.travel(timezone.now() + timedelta(days=20)):
        world.writer.call("update", mid=mid, status="INACTIVE")
        assert digest(world.reader)["lines"][1]["text"].endswith(" and 3 more.")
        for budget, count in [(1, 0), (100, 1), (160, 2)]:
            found = digest(world.reader, max_chars=budget)
            assert len("\n".join(line["text"] for line in found["lines"])) <= budget
            assert (len(found["lines"]), found["truncated"]) == (count, count < 2)
        monkeypatch.setattr(digests, "MOST_CHANGES", 3)
        assert digest(world.reader)["truncated"]
    with time_machine.travel(timezone.now() + timedelta(days=40)):
        assert [line["mids"] for line in digest(world.reader)["lines"]] == [[mid]]


def test_it_shows_nothing_that_the_caller_may_not_read(world):
    writer = world.writer
    writer.save("Orchid is private.", scope="private")
    writer.save("Orchid is waiting.", authority="policy")
    writer.save("Orchid lacks consent.", subject="Ada")
    writer.call("update", mid=writer.save("Orchid moved away."), domain="south")
    assert digest(world.reader)["lines"] == digest(writer, domain="north")["lines"] == []
    erase(world, writer.save("Orchid was erased."))
    writer.call("update", mid=writer.save("Tulip moved in.", domain="south"), domain="north")
    found = json.dumps(digest(world.reader))
    assert ("Tulip" in found, "Erased: 1 erased memory." in found) == (True, True)
    assert ("Orchid" in found, "south" in found) == (False, False)
    assert world.reader.refused("load", mode="digest", domain="south") == (404, "unknown_domain")
