from memories.models import Memory
from tests.api.helpers import error


def history(member, mid):
    return member.get(f"memories/{mid}/history").json()["results"]


def test_gives_every_version_with_who_when_and_why(world, time_machine):
    time_machine.move_to("2100-01-01T00:00:00Z", tick=False)
    mid = world.writer.save("The depot is in Lyon.", reason="From the lease")
    time_machine.move_to("2100-01-02T00:00:00Z", tick=False)
    world.colleague.call("update", mid=mid, content="The depot is in Lille.", reason="It moved")
    world.steward.call("update", mid=mid, status="INACTIVE")
    versions = history(world.reader, mid)
    shown = "version", "content", "status", "changed_by", "changed_at", "reason"
    assert [tuple(version[key] for key in shown) for version in versions] == [
        (1, "The depot is in Lyon.", "APPROVED", world.writer.name, "2100-01-01T00:00:00Z", "From the lease"),
        (2, "The depot is in Lille.", "APPROVED", world.colleague.name, "2100-01-02T00:00:00Z", "It moved"),
        (3, "The depot is in Lille.", "INACTIVE", world.steward.name, "2100-01-02T00:00:00Z", ""),
    ]
    entries = world.entries.filter(subject=mid).values_list("seq", "event")
    assert [(version["ledger_seq"], version["event"]) for version in versions] == list(entries)


def test_versions_from_before_a_move_need_the_domain_they_were_in(world):
    mid = world.writer.save("The price is 90 euros.", domain="south")
    world.writer.call("update", mid=mid, domain="north", title="Price", content="Ask sales.")
    assert [version["version"] for version in history(world.reader, mid)] == [2]
    assert [version["version"] for version in history(world.writer, mid)] == [1, 2]
    left_behind = world.add("southerner", south="read_only")
    assert error(left_behind.get(f"memories/{mid}/history")) == (404, "not_found", "mid")


def test_is_paged_by_next(world, monkeypatch):
    monkeypatch.setattr("api.pages.PER_PAGE", 2)
    mid = world.writer.save("The depot is in Lyon.")
    for number in range(3):
        world.writer.call("update", mid=mid, tags=[str(number)])
    first = world.reader.get(f"memories/{mid}/history").json()
    second = world.reader.rest.get(first["next"]).json()
    versions = Memory.history.filter(mid=mid).order_by("version").values_list("version", flat=True)
    assert (
        [each["version"] for each in first["results"] + second["results"]] == list(versions) == [1, 2, 3, 4]
    )
    assert second["next"] is None
    for after in ("x", "-1", "9" * 30, "\0"):
        assert error(world.reader.get(f"memories/{mid}/history", after=after)) == (400, "invalid", "after")
